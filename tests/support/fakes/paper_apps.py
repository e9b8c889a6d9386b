"""A list of accounts beside a side panel, for the fake desktop."""

from support.fakes.paper import Paper, box, button, text

NAMES = ["Ana Lima", "Jon Berg", "Wei Sato", "Omar Novak", "Mia Kern", "Priya Lind"]


def accounts(app):
    def row(number, name):
        close = button(app.label, 420, 80 + 44 * number, app.does(name, "Account closed"))
        return box("row", (200, 66 + 44 * number, 400, 44), text(name, 215, 80 + 44 * number), close)

    lately = [text(name, 20, 80 + 44 * number) for number, name in enumerate(app.lately)]
    rows = [row(number, name) for number, name in enumerate(app.names) if name not in app.log]
    return [box("navigation", (10, 60, 170, 380), *lately), box("table", (200, 66, 400, 44 * len(app.names)), *rows)]


def bank(**state):
    return Paper(accounts, **{"names": NAMES[:4], "lately": NAMES[4:], "label": "Close"} | state)
