"""A field for one of a task's values, with the help that suits its kind."""

import datetime
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look

DAYS_OFFERED = 7
_NUMBER = r"[-+−]?[$€£¥]?[\d.,'’ ]*%?|[Mm](?:y(?: .*)?)?"  # "my limit" names a fact


def with_helper(field: Field, kind: str) -> list[QWidget]:
    """Returns the field, and a button that picks a day or a file if its kind is one of those."""
    if kind == "number":
        field.setValidator(QRegularExpressionValidator(QRegularExpression(_NUMBER), field))
    if kind == "file":
        choose = partial(choose_file, field, tr("Choose a file"), lambda file: field.setText(str(file)))
        return [field, icon_button(tr("Choose a file"), "folder", choose, "plain", 36)]
    if kind == "switch":
        answers: list[Entry] = [(tr("Yes"), partial(field.setText, "yes")), (tr("No"), partial(field.setText, "no"))]
        either: Button = icon_button(tr("Yes or no"), "check", lambda: pop_up(either, answers), "plain", 36)
        return [field, either]
    if kind == "date":
        button: Button = icon_button(
            tr("Choose a day"), "calendar-clock", lambda: pop_up(button, _days(field.setText)), "plain", 36
        )
        return [field, button]
    return [field]


def _days(take: Callable[[str], object]) -> list[Entry]:
    days = (datetime.date.today() + datetime.timedelta(days=count) for count in range(2, DAYS_OFFERED))
    near: list[Entry] = [(tr("Today"), partial(take, "today")), (tr("Tomorrow"), partial(take, "tomorrow"))]
    return [*near, *((f"{day:%A} {day.day} {day:%B}", partial(take, f"{day.day} {day:%B %Y}")) for day in days)]


def labelled(field: Field, kind: str = "") -> Item:
    (label := hint(field.accessibleName(), 2)).setFixedWidth(look.px(110))
    return row(label, *with_helper(field, kind))
