from support.apps.libre_office import LibreOffice, rows_in, write_rows
from support.display import wait_for


def test_a_cell_is_set_in_its_own_workbook_however_the_lesson_got_there(deskhand, screen, person, tmp_path):
    rows = [["Member", "Town", "Fee"], *([f"Guest {number}", "Graz", 5] for number in range(1, 300))]
    this_year, last_year, calc = tmp_path / "fees-2031.xlsx", tmp_path / "fees-2030.xlsx", LibreOffice(screen)
    for file in (this_year, last_year):
        write_rows(file, rows)
    calc.asks_before_saving(True)
    process = calc.open(this_year)
    with deskhand.lesson("fee", "Set the fee of Guest 140 to 35"):
        person.press("ctrl+f")
        person.type("Guest 140")
        person.press("Return", "Escape", "Right", "Right")
        person.type("35")
        person.press("Return", "ctrl+s")
        prompt = screen.window("Confirm File Format").box
        person.click((prompt.right - 90, prompt.bottom - 18))
        wait_for(lambda: rows_in(this_year)[140][2] == 35, "the workbook to be saved")
    assert deskhand.steps[:2] == ['Fill the cell under Fee in the row of {member} with "{fee}"', "Press Ctrl+S"]
    person.press("ctrl+q")
    process.wait(60)

    calc.asks_before_saving(False)
    calc.open(last_year)
    result = deskhand.ask("Set the fee of Guest 25 to 00123")
    assert (result.status, "fees-2031.xlsx was saved" in str(deskhand("show").steps)) == ("done", True), result.message
    changed = [row for row in rows_in(this_year) if row not in rows]
    assert (changed, rows_in(last_year)) == ([["Guest 25", "Graz", "00123"], ["Guest 140", "Graz", 35]], rows)
