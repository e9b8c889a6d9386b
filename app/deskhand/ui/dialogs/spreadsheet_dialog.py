"""Matches a spreadsheet's columns to a task's values, shows its first rows, and runs the task for them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, DropDown
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, refill, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import SheetRun, Workspace

MOST_UNSCROLLED = 5  # values
FORMULA, WORK_IT_OUT = "=", "\0"


class SpreadsheetDialog(Dialog):
    """A file that has run before goes on with the rows that are left, unless the user says otherwise."""

    def __init__(
        self,
        host: QWidget,
        workspace: Workspace,
        task: str,
        began: Callable[[], object],
        file: Path,
        last: SheetRun | None = None,
    ) -> None:
        """`last` is the batch of this file that has just ended, if the dialog opens to tell of that."""
        super().__init__(host, file.name, 720)
        self._workspace, self._task, self._began, self._file = workspace, task, began, file
        self._sheet, self._columns, self._result = (
            last.sheet if last else None,
            dict[str, str](),
            last.result if last else {},
        )
        self._reading = dict(last.reading) if last else {}
        self._letters: dict[
            str, str
        ] = {}  # the ways to read the file's letters, which stay on offer once one is chosen
        self._matching, self._said, self._buttons = column(), Text(tr("Reading it…"), lines=5), row()
        self.open(self._matching, self._said, self._buttons, buttons=[], focus=self)
        self._check()

    def _check(self) -> None:
        workspace, file, asked = self._workspace, self._file, {"sheet": self._sheet, "columns": dict(self._columns)}
        asked |= self._reading

        def check(client: Client) -> tuple[Data, Data]:
            path = transfers.uploaded(file, client.request) if client.server else str(file.absolute())
            return client.task(self._task), client.request("POST", "/task/sheet", name=self._task, file=path, **asked)

        workspace.link.call(check, self._show, self, lambda why: self._said.say(words.plain(why), "warn"))

    def _choose_sheet(self, sheet: str) -> None:
        self._sheet, self._columns = sheet, {}
        self._check()

    def _choose_column(self, slot: str, heading: str) -> None:
        if heading == WORK_IT_OUT:
            self._ask_for_a_formula(slot)
        else:
            self._columns[slot] = heading
        self._check()

    def _ask_for_a_formula(self, slot: str) -> None:
        def accept() -> None:
            dialog.close()
            self._choose_column(slot, FORMULA + field.text().strip())

        old = self._columns.get(slot, "").removeprefix(FORMULA)
        dialog = Dialog(self._host, tr("How do I work out the {name}?", name=words.named(slot)), 600)
        field = Field(tr("How I work it out"), old, entered=accept)
        advice = tr('Use the headings, as in: the last word of Name, or: First name, then " ", then Surname.')
        dialog.open(hint(advice, 3), field, buttons=[Button(tr("Use it"), accept, kind="accent")])
        field.selectAll()

    def _choose(self, option: str, value: str) -> None:
        self._reading = {name: text for name, text in (self._reading | {option: value}).items() if text}
        self._check()

    def _doubts(self, sheet: Data) -> list[Item]:
        """Shows what the file leaves open, with a list to answer each question from."""

        def question(text: str, option: str, answers: dict[str, str], chosen: str | None) -> Item:
            choice = DropDown(text, {"": tr("Please choose")} | answers, chosen or "", partial(self._choose, option))
            return row(Text(text, "small", "warn", lines=2), _cell(choice, 200))

        self._letters = sheet["letters"] or self._letters
        verdicts = {"skip": tr("Leave out"), "run": tr("Do like the others")}
        items = [question(one["message"], one["option"], verdicts, one["answer"]) for one in sheet["doubts"]]
        if self._letters:
            text = tr("The file can be read in more than one way. Which spelling is right?")
            items.insert(0, question(text, "encoding", self._letters, self._reading.get("encoding")))
        return [*items, *(Text(note, "small", "warn", lines=2) for note in sheet["notes"])]

    def _show(self, found: tuple[Data, Data]) -> None:
        task, sheet = found
        slots = [slot for slot in task["examples"] if not (task["sheet"] and task["shapes"][slot] == "file")]
        self._sheet, items = sheet["sheet"], list[Item]()
        self._columns |= sheet["columns"]  # the run must use what the user sees, suggestions included
        if len(sheet["sheets"]) > 1:
            sheets = DropDown(
                tr("Which sheet"), {name: name for name in sheet["sheets"]}, sheet["sheet"], self._choose_sheet
            )
            items.append(row(_cell(hint(tr("Which sheet"), 1)), sheets, None))
        listing = Scroller(tr("Columns"), gap=6)
        listing.show_items(self._line(task, sheet, slot) for slot in slots)
        listing.setFixedHeight(min(len(slots), MOST_UNSCROLLED) * look.px(42))
        titles = row(
            _cell(hint(tr("I need"), 1)),
            _cell(hint(tr("From the column"), 1), 200),
            hint(tr("The first rows, as I will type them"), 1),
        )
        refill(self._matching, [*items, titles, listing, *([] if self._result else self._doubts(sheet))])
        lacking = [one for one in slots if one not in sheet["columns"] and one not in task["defaults"]]
        if sheet["problem"]:
            wanted = (
                tr("Choose the column that has the {lacking}.", lacking=words.named(lacking[0]))
                if lacking and sheet["headings"]
                else ""
            )
            self._said.say(wanted or words.plain(sheet["problem"].replace(str(self._file), self._file.name)), "warn")
        else:
            self._said.say(self._summary(sheet), "text")
        unused = [one for one in sheet["headings"] if not any(_uses(own, one) for own in sheet["columns"].values())]
        if unused and not (lacking or self._result):
            warning = tr(
                "I do not use these columns, and do the same for every row there: {names}", names=", ".join(unused)
            )
            self._matching.addWidget(Text(warning, "small", "warn", lines=2))
        refill(self._buttons, self._ways_on(sheet, bool(lacking)))
        if self is self._host.findChildren(Dialog)[-1]:
            self.setFocus()

    def _line(self, task: Data, sheet: Data, slot: str) -> Item:
        none = (
            tr("Always {defaults}", defaults=task["defaults"][slot])
            if slot in task["defaults"]
            else tr("Choose the {name}", name=words.named(slot))
        )
        headings = filter(None, [*sheet["headings"], sheet["columns"].get(slot)])
        options = {"": none} | {heading: heading for heading in headings} | {WORK_IT_OUT: tr("Split, join or rewrite…")}
        choice = DropDown(
            words.named(slot), options, sheet["columns"].get(slot, ""), partial(self._choose_column, slot)
        )
        (holder := QWidget()).setLayout(row(choice.wide()))
        samples = Text(" · ".join(one.get(slot, "") for one in sheet["rows"]), lines=1)
        return row(_cell(Text(words.capital(words.named(slot)), "strong", lines=1)), _cell(holder, 200), samples)

    def _summary(self, sheet: Data) -> str:
        count, left = sheet["count"], sheet["left"]
        if self._result:
            return words.plain(self._result["message"].partition(" The results are in ")[0])
        if _has_open_question(sheet):
            return tr("Please answer the question above first.")
        if left is None:
            return tr("I will do this for {count}, and write the results beside the file.", count=words.rows(count))
        return tr("I have done rows of this file before, and {left} of its {count} are left.", left=left, count=count)

    def _ways_on(self, sheet: Data, is_lacking: bool) -> list[Item]:
        results, left, items = self._result.get("results"), sheet["left"], list[Item]()
        if results and self._workspace.is_local:
            items.append(
                Button(
                    tr("Open the results"),
                    lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(results)),
                    "file-spreadsheet",
                )
            )
        items.append(None)
        if is_lacking or not sheet["count"] or _has_open_question(sheet):
            return items
        if left is None and not sheet["problem"]:
            return [
                *items,
                Button(tr("Try one row"), partial(self._run, most=1)),
                Button(tr("Do all rows"), self._run, "play", "accent"),
            ]
        counts = self._result.get("rows", {})
        if counts.get("stuck") and counts.get("not run"):
            others = partial(self._run, resume=True, skip_stuck=True)
            again = Button(tr("Try that row again"), partial(self._run, resume=True))
            return [*items, again, Button(tr("Leave it out, and do the rest"), others, "play", "accent")]
        items.append(Button(tr("Do all rows again"), partial(self._run, again=True)))
        only_failed = counts and not counts.get("not run")
        rest = tr("Try the failed rows again") if only_failed else tr("Do the rest")
        return [
            *items,
            Button(rest, partial(self._run, resume=True), "play", "accent")
            if left
            else Button(tr("Done"), self.close, kind="accent"),
        ]

    def _run(self, **options: object) -> None:
        self._workspace.run_sheet(
            SheetRun(self._task, self._file, self._sheet, self._reading), columns=self._columns, **options
        )
        self.close()
        self._began()


def _uses(column: str, heading: str) -> bool:
    return column == heading or (column.startswith(FORMULA) and heading.casefold() in column.casefold())


def _has_open_question(sheet: Data) -> bool:
    return bool(sheet["letters"]) or any(doubt["answer"] is None for doubt in sheet["doubts"])


def _cell(widget: QWidget, width: int = 130) -> QWidget:
    widget.setFixedWidth(look.px(width))
    return widget
