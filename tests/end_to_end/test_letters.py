import pytest

from deskhand.screen.contents.running_text import words_like
from deskhand.screen.screens import picture_of
from support.apps.libre_office import LibreOffice, lines_in, write_letter
from support.display import wait_for

LETTER = [
    "Northwind Supplies",
    "",
    "Dear CUSTOMER,",
    "",
    "our records show that AMOUNT euros are open.",
    "Kind regards",
]


def word(screen, title, wanted):
    picture = picture_of(screen.desktop.grab(), screen.window(title))
    return picture.to_screen(words_like(picture, wanted, picture.box)[0].box)


def filled(lines):
    return [line.replace("CUSTOMER", "Marta Kovac").replace("AMOUNT", "1375.50") for line in lines]


def test_a_longer_letter_is_filled_in_however_the_lesson_got_to_its_placeholders(deskhand, screen, person, tmp_path):
    write_letter(file := tmp_path / "reminder.fodt", LETTER)
    (office := LibreOffice(screen)).asks_before_saving(False)
    process = office.open(file)
    with deskhand.lesson("remind", "Write a reminder to Ana Lima for 240"):
        person.click(word(screen, file.name, "CUSTOMER"), times=2)
        person.type("Ana Lima")
        person.press("ctrl+f")
        person.type("AMOUNT")
        person.press("Return", "Escape")
        person.type("240")
        person.press("ctrl+s")
        wait_for(lambda: "240" in lines_in(file)[4], "the letter to be saved")
    assert deskhand.steps == [
        'Fill the text after "Dear" with "{customer}"',
        'Fill the text after "our records show that" with "{amount}"',
        "Press Ctrl+S",
    ]
    person.press("ctrl+q")
    process.wait(60)

    write_letter(file, longer := [*LETTER[:4], *(f"Clause {number}" for number in range(50)), *LETTER[4:]])
    result = deskhand.ask("Write a reminder to Marta Kovac for 1375.50")
    assert (result.status, lines_in(file)) == ("done", filled(longer)), result.message


@pytest.mark.both_senses
@pytest.mark.parametrize("program", [("mousepad", "--disable-server"), ("gnome-text-editor",)], ids=["GTK 3", "GTK 4"])
def test_a_placeholder_in_an_editor_is_found_where_it_has_moved_to(deskhand, screen, person, tmp_path, program):
    (file := tmp_path / "reminder.txt").write_text("\n".join(LETTER))
    editor = screen.start(*program, file)
    screen.place(file.name, (40, 40), (900, 600))
    with deskhand.lesson("remind", "Write a reminder to Ana Lima for 240"):
        for placeholder, value in (("CUSTOMER", "Ana Lima"), ("AMOUNT", "240")):
            person.click(word(screen, file.name, placeholder), times=2)
            person.type(value)
        person.press("ctrl+s")
    person.press("ctrl+q")
    editor.wait(30)

    file.write_text("\n".join(moved := ["Reminder", "", *LETTER]))
    result = deskhand.ask("Write a reminder to Marta Kovac for 1375.50")
    assert (result.status, file.read_text().splitlines()) == ("done", filled(moved)), (result.message, deskhand.steps)
