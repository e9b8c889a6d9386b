"""A task's steps, nested in their loops and conditions. The chosen step opens to show its screen and its buttons."""

import itertools
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from deskhand.ui import words
from deskhand.ui.dialogs.job_dialogs import ConditionDialog
from deskhand.ui.editor.step_dialog import StepDialog, SuccessDialog
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.editor.taught_picture import TaughtPicture, point_anew
from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import Card, Glass
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data

PICTURE_HEIGHT = 220  # the next steps stay in view
Numbered = tuple[int, Data]


class StepList:
    def __init__(self, editor: TaskEditor) -> None:
        self._editor = editor
        self.chosen: int | None = None  # the id of the step that is open
        self._window = ""  # that of the last step that was listed
        self._places: dict[int, tuple[Card, QBoxLayout, Numbered]] = {}

    def items(self) -> Iterator[Item]:
        task, self._places, self._window = self._editor.task, {}, ""
        yield from self._nested(list(enumerate(task["steps"], 1)), 0)
        with_steps = {group["id"] for step in task["steps"] for group in step["within"]}
        for block in (one for one in task["blocks"] if one["id"] not in with_steps):
            yield self._group(block["id"], block["description"], [hint(tr("Then I tell you."))])
        yield from (self._editor.chipped(tr("I tell you: {result}", result=one), "small") for one in task["results"])

    def card_of(self, number: int) -> Card:
        return next(card for card, _, (own, _) in self._places.values() if own == number)

    def _nested(self, steps: list[Numbered], depth: int) -> Iterator[Item]:
        for group, members in itertools.groupby(steps, key=lambda one: one[1]["within"][depth : depth + 1]):
            if group:
                yield self._group(group[0]["id"], group[0]["title"], [*self._nested(list(members), depth + 1)])
            else:
                for number, step in members:
                    if step["window"] not in ("", self._window):
                        self._window = step["window"]
                        yield Text(tr("In {window}", window=self._window), "strong", "muted", lines=1)
                    yield self._step(number, step)

    def _group(self, number: int, title: str, items: list[Item]) -> QWidget:
        editor = self._editor
        lines: list[Item] = [editor.chipped(title, "strong")]
        buttons = []
        if block := next(
            (one for one in editor.task["blocks"] if (one["id"], one["description"]) == (number, title)), None
        ):
            lines += (
                [Text(role="small", lines=3).say(block["doubt"], "warn", words.chips(editor.task, block["doubt"]))]
                if block["doubt"]
                else []
            )
            name = (
                tr("Answer")
                if block["doubt"]
                else tr("Change the filter")
                if block["kind"] == "each"
                else tr("Change the condition")
            )
            buttons.append(Button(name, partial(ConditionDialog, editor.host, block, editor.revise), "pencil", size=32))
        column(
            row(column(*lines, gap=2), *buttons),
            row(18, column(*items, gap=6)),
            margin=12,
            on=(box := Glass("card", 14, "glow")),
        )
        return box

    def _step(self, number: int, step: Data) -> Item:
        card, panel = Card(tr("Step {number}", number=number), partial(self.toggle, step["id"])), column()
        card.setCheckable(True)
        card.setAccessibleDescription(text := words.step_text(step))
        lines = [self._editor.chipped(f"{number}. {step['label'] or text}")]
        notes = text * bool(step["label"]), *(tr("Or: {way}", way=way) for way in step["ways"]), step["note"]
        lines += [self._editor.chipped(source, "small") for source in step["sources"]]
        lines += [hint(note, 2) for note in notes if note]
        lines += [Text(tr("Asks you first"), "small", "warn")] if step["commits"] else []
        column(*lines, gap=2, on=card).setContentsMargins(14, 10, 14, 10)
        self._places[step["id"]] = card, panel, (number, step)
        if step["id"] == self.chosen:
            self._open(step["id"], True)
        return column(card, panel, gap=0)

    def toggle(self, step: int) -> None:
        if self.chosen in self._places:
            self._open(self.chosen, False)
        self.chosen = None if step == self.chosen else step
        if self.chosen:
            self._open(step, True)

    def _open(self, step: int, is_open: bool) -> None:
        card, panel, numbered = self._places[step]
        card.line = "glow" if is_open else "line"
        card.setChecked(is_open)
        refill(panel, [self._panel(*numbered)] if is_open else [])

    def _panel(self, number: int, step: Data) -> QWidget:
        editor, panel = self._editor, QWidget()
        if editor.task["calls"]:
            column(hint(tr("This step belongs to another task. Change it there.")), margin=12, on=panel)
            return panel

        def lacks_picture() -> None:
            picture.hide()
            legend.say(tr("I have no picture of this step, as it was not a part of one of my lessons."))

        name = tr("Picture of step {number}", number=number)
        picture = TaughtPicture(editor, step, name, PICTURE_HEIGHT, lacks_picture, is_cropped=True)
        legend = hint(tr("Blue marks what I use. Orange marks what I know it by."), 2)
        revise = partial(editor.revise, id=step["id"])
        up = icon_button(tr("Move step {number} up", number=number), "arrow-up", partial(revise, change="move", by=-1))
        down = icon_button(
            tr("Move step {number} down", number=number), "arrow-down", partial(revise, change="move", by=1)
        )
        up.setEnabled(number > 1)
        down.setEnabled(number < len(editor.task["steps"]))
        delete = icon_button(tr("Delete step {number}", number=number), "trash-2", partial(revise, change="delete"))
        edit = Button(tr("Change"), partial(StepDialog, editor, step, number), "pencil", size=32)
        more: Button = Button(tr("More"), lambda: pop_up(more, self._entries(number, step)), "chevron-down", size=32)
        buttons = [edit, *self._special(number, step), more]
        column(row(*buttons, None, up, down, delete, gap=6), picture, legend, margin=10, on=panel)
        return panel

    def _special(self, number: int, step: Data) -> Iterator[Button]:
        if step["can_point"]:
            yield Button(tr("Not this one"), partial(point_anew, self._editor, step), "crosshair", size=32)
        if step["control"] == "switch":
            is_asked = bool(step.get("ticked"))
            change = partial(
                self._editor.revise, change="source", id=step["id"], source="fixed" if is_asked else "asked"
            )
            yield Button(tr("Always as I showed it") if is_asked else tr("Let me choose each time"), change, size=32)
        if "text" in step and not step["secret"]:
            sources: Button = Button(
                tr("What to type"), lambda: pop_up(sources, self._sources(number, step)), "chevron-down", size=32
            )
            yield sources

    def _sources(self, number: int, step: Data) -> list[Entry]:
        editor = self._editor
        source = partial(editor.revise, change="source", id=step["id"])
        read = dict.fromkeys(filter(None, (one["output"] for one in editor.task["steps"][: number - 1])))
        use = partial(editor.revise, change="step", id=step["id"])
        return [
            (tr("Always the same text"), partial(source, source="fixed")),
            (tr("What I say each time"), partial(source, source="asked")),
            (tr("The date of the day"), partial(source, source="date")),
            (tr("Work it out…"), partial(editor.ask_for_source, step)),
            *(
                (tr("What you read as {name}", name=words.named(name)), partial(use, text=words.hole(name)))
                for name in read
            ),
        ]

    def _entries(self, number: int, step: Data) -> list[Entry]:
        editor = self._editor
        entries: list[Entry] = [
            (tr("Show this step again"), partial(editor.show_steps, number - 1, True)),
            (tr("Add steps before this"), partial(editor.show_steps, number - 1)),
            (tr("Add steps after this"), partial(editor.show_steps, number)),
        ]
        if "success" in step:
            entries.append((tr("How I know that it worked…"), partial(SuccessDialog, editor, step)))
        if step["output"]:
            entries.append((tr("Rename what it reads…"), partial(editor.rename_value, step["output"])))
        return entries
