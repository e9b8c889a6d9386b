import psutil
import pytest

from support.display import end, wait_for


@pytest.mark.both_senses
def test_a_cell_of_a_qt_grid_by_row_and_column(deskhand, depot, person):
    depot.open("grid")
    with deskhand.lesson("stock", "Set the South stock of Boots to 812"):
        person.click(depot.box("cell('Boots', 'South')"))
        person.type("812")
        person.press("Return")
    assert deskhand.steps[0] == 'Fill the cell under {column} in the row of {item} with "{stock}"'

    goods = [f"Crate {letter}{number}" for letter in "XYZ" for number in range(11, 21)] + ["Boots", "Bolts"]
    depot.open("grid", goods=goods, columns=["Item", "West", "South", "North"], zoom=1.5, dark=1, size=(900, 560))
    result = deskhand.ask("Set the West stock of Bolts to 5090")
    assert result.status == "done", result.message
    assert depot("log") == [["set", "Bolts", "West", "5090"]]


def test_an_icon_view_with_a_context_menu_and_its_submenu(deskhand, depot, person):
    depot.open("shelf")
    with deskhand.lesson("share", "Share budget.txt with Support"):
        person.click(depot.box("icon('budget.txt')"), button=3)
        person.point(depot.box("entry('Share with')"))
        depot.box("entry('Support')")
        person.screen.settle()  # a person sees the submenu before moving on to it
        person.click(depot.box("entry('Support')"))
    assert deskhand.steps == ["Right-click {file}", "Choose Share with > {name}"]

    files = ["plan.txt", "plans.txt", "summer party list.txt", "party list.txt"]
    for name, look in (("plan.txt", {"dark": 1}), ("summer party list.txt", {"zoom": 2, "size": (1100, 700)})):
        depot.open("shelf", files=files, **look)
        result = deskhand.ask(f"Share {name} with Legal")
        assert result.status == "done", result.message
        assert depot("log") == [["share", name, "Legal"]]


def test_a_gtk_file_chooser_and_an_application_that_must_be_opened(deskhand, screen, person):
    (papers := screen.home / "papers").mkdir()
    mousepad = screen.start("mousepad", "--disable-server", cwd=papers)
    screen.place("Mousepad", (40, 50), (800, 500))
    with deskhand.lesson("note", 'Write "Buy milk" into shopping.txt'):
        person.click((400, 300))
        person.type("Buy milk")
        person.press("ctrl+s")
        screen.window("Save As")
        screen.settle(0.6)
        person.press("ctrl+a")
        person.type("shopping.txt")
        person.press("Return")
    assert deskhand.taught.start["command"] == ["mousepad", "--disable-server"]

    def opened():
        return [psutil.Process(pid) for pid in {w.pid for w in screen.desktop.grab().windows} - {mousepad.pid}]

    try:
        # The lesson's own document is still open, and must not be typed into.
        result = deskhand.ask('Write "Größe <5 €>" into sizes.txt')
        assert result.status == "done", result.message
        assert {file.name: file.read_text() for file in papers.iterdir()} == {
            "shopping.txt": "Buy milk",
            "sizes.txt": "Größe <5 €>",
        }
        end(mousepad)
        for process in opened():
            process.kill()
        wait_for(lambda: not screen.desktop.grab().windows, "an empty desktop")

        # The file is there already, so a question comes up that the lesson never saw.
        result = deskhand.ask('Write "Oops" into shopping.txt', "--patience", 5, XDG_DATA_HOME=str(screen.home / "new"))
        assert result.status == "stuck"
        assert "Press Enter" in result.message
        assert (papers / "shopping.txt").read_text() == "Buy milk"
    finally:
        for process in opened():
            process.kill()


def test_a_task_follows_its_window_to_a_second_monitor(deskhand, depot, person, screen):
    screen.call("xrandr", "--setmonitor", "left", "700/185x950/251+0+0", "none")
    screen.call("xrandr", "--setmonitor", "right", "800/212x700/185+700+250", "none")
    depot.open("grid")
    with deskhand.lesson("stock", "Set the South stock of Boots to 812"):
        person.click(depot.box("cell('Boots', 'South')"))
        person.type("812")
        person.press("Return")

    depot.open("grid", at=(800, 400))
    assert depot.box("place(grid)").x >= 700
    assert deskhand.ask("Set the North stock of Glue to 77").status == "done"
    assert depot("log") == [["set", "Glue", "North", "77"]]
