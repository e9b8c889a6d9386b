"""A small order form for the self-test, on a computer without a browser: python -m ... FILE. It logs to the file."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFormLayout, QLabel, QLineEdit, QPushButton, QWidget


def main(log: str) -> int:
    QApplication.setDesktopSettingsAware(False)  # the same look on every system, and Wine cannot tell its colours
    application = QApplication(["deskhand-sample", "-style", "Fusion"])
    window = QWidget()
    layout, name, city, save, said = QFormLayout(window), QLineEdit(), QLineEdit(), QPushButton("Save order"), QLabel()

    def order() -> None:
        Path(log).write_text(f"order {name.text()}, {city.text()}\n", "utf-8")
        said.setText(f"An order for {name.text()} was saved.")
        name.clear()
        city.clear()

    layout.setSpacing(16)
    for label, widget in (("Name", name), ("City", city), ("", save), ("", said)):
        layout.addRow(label, widget)
    save.clicked.connect(order)
    window.setWindowTitle("Corner shop")
    window.resize(480, 260)
    window.show()
    return application.exec()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
