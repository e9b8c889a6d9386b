"""The user's pane during a lesson, which lists the steps as they are done."""

import base64
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.activity import RecordedGesture
from deskhand.ui.assistant.viewer import Viewer
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Scroller, column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, Photo, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.voice.dictation import Dictation
from deskhand.ui.workspace import Workspace


class _StepCard(Glass):
    def __init__(self, undo: Callable[[], object]) -> None:
        super().__init__("card", 14)
        self._words, self._photo, self._note = (
            Text(lines=3),
            Photo(tr("Picture of the step"), 38, crop=True),
            hint("", lines=3),
        )
        self._undo, self._picture = icon_button(tr("Undo this step"), "x", undo, size=26), ""
        column(row(self._words, self._undo), self._photo, self._note, gap=6, on=self).setContentsMargins(14, 10, 10, 12)

    def follow(self, number: int, gesture: RecordedGesture, chips: dict[str, str], latest: bool) -> None:
        self._words.say(f"{number}. {gesture.description}", chips=chips)
        self._undo.setAccessibleName(tr("Undo step {number}", number=number))
        self._note.say(gesture.note).setVisible(bool(gesture.note))
        if gesture.picture != self._picture:
            self._picture = gesture.picture
            self._photo.show_image(QImage.fromData(base64.b64decode(gesture.picture)))
        self._photo.setVisible(bool(gesture.picture))
        self.line = "amber" if latest else "line"
        self.update()


class LessonPane(QWidget):
    def __init__(self, workspace: Workspace, host: QWidget, viewer: Viewer) -> None:
        super().__init__()
        self._workspace, self._host, self._viewer = workspace, host, viewer
        self._sentence, self._advice, said = Text(lines=4), hint("", lines=3), Glass("card", 14)
        column(self._sentence, self._advice, gap=6, margin=14, on=said)
        self._list, self._cards = Scroller(tr("What I have seen")), dict[tuple[int, int], _StepCard]()
        self._list.show_items([])
        self._list.follow_the_end()
        self._read = Button(tr("Read a value"), lambda: viewer.pick(not viewer.picking), "scan-text").wide()
        self._note = Button(tr("Add a note"), self._add_note, "sticky-note").wide()
        self._finish = Button(tr("Finish and review"), partial(workspace.steer, "finish"), kind="teach", size=44).wide()
        self._dictation, self._remarked = Dictation(workspace, self._add_remark, tr("Say a remark")), 0
        self._dictation.button.pressed.connect(self._note_the_moment)
        heading = column(
            Text(tr("Show me how"), "title", lines=1), hint(tr("Do it once, the way you always do.")), gap=4
        )
        column(
            heading,
            said,
            4,
            caption(tr("What I have seen")),
            self._list,
            self._dictation,
            row(self._read, self._note),
            self._dictation.button.wide(),
            self._finish,
            on=self,
        )
        workspace.stirred.connect(self._follow)
        viewer.picking_changed.connect(self._follow)

    def _follow(self) -> None:
        if not (lesson := self._workspace.activities.lesson):
            return
        if lesson.paused and self._viewer.picking:
            self._viewer.pick(False)
        kept = lesson.kept  # a typed value is highlighted at once, before its step is understood
        typed = (one.typed for one in kept.values() if one.typed)
        values = (*lesson.values.values(), *(text for text in typed if text in lesson.title))
        chips = {value: value for value in values if len(value) < 40}
        self._sentence.say(self._workspace.lesson_goal or lesson.title, chips=chips)
        usual = (
            tr("Highlighted words can change next time.")
            if chips
            else tr("Words that you type or click can change next time.")
        )
        self._advice.say(
            *((tr("Now click on the value that I should read."), "warn") if self._viewer.picking else (usual, "muted"))
        )
        for key in self._cards.keys() - {(lesson.job, number) for number in kept}:
            self._cards.pop(key).deleteLater()
        for index, (number, gesture) in enumerate(kept.items()):
            if (key := (lesson.job, number)) not in self._cards:
                self._cards[key] = _StepCard(partial(self._workspace.steer, "drop", gesture=number))
                self._list.items.insertWidget(self._list.items.count() - 1, self._cards[key])
            self._cards[key].follow(index + 1, gesture, chips, index == len(kept) - 1)
        self._read.marked = self._viewer.picking
        self._read.setEnabled(not lesson.paused and not lesson.saving and lesson.is_on_own)
        self._read.update()
        self._note.setEnabled(bool(kept) and not lesson.saving)
        self._dictation.button.setEnabled(not lesson.saving)
        showing = lesson.about["do"] == "continue"
        label = tr("Done, go on") if showing else tr("Finish and review")
        self._finish.become(words.ending_of(lesson.discarded) if lesson.saving else label, "")
        self._finish.setEnabled(not lesson.saving)

    def _note_the_moment(self) -> None:
        if lesson := self._workspace.activities.lesson:
            self._remarked = max(lesson.kept, default=1)

    def _add_remark(self, heard: str) -> None:
        def keep() -> None:
            self._workspace.steer("remark", gesture=self._remarked, text=field.text())
            dialog.close()

        self._dictation.hide()
        dialog, field = Dialog(self._host, tr("Is this what you said?")), Field(tr("Remark"), heard, entered=keep)
        advice = hint(tr("A remark such as “only if it is unpaid” becomes a condition of the task."), 2)
        dialog.open(
            field, advice, buttons=[Button(tr("Cancel"), dialog.close), Button(tr("Keep it"), keep, kind="teach")]
        )

    def _add_note(self) -> None:
        if not (lesson := self._workspace.activities.lesson) or not lesson.kept:
            return
        number, dialog = max(lesson.kept), Dialog(self._host, tr("Add a note"))

        def keep() -> None:
            self._workspace.steer("note", gesture=number, text=field.text())
            dialog.close()

        field = Field(tr("Note"), lesson.kept[number].note, tr("Why this step is needed"), keep)
        dialog.open(
            hint(tr("About: {description}", description=lesson.kept[number].description), 2),
            field,
            buttons=[Button(tr("Keep it"), keep, kind="teach")],
        )
