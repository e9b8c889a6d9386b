"""Notes what each gesture did to fields, sheets, texts and files, and makes whole entries of the gestures by that."""

import dataclasses
from collections.abc import Collection

from deskhand.controls.lesson_view import Scene
from deskhand.task.model.field_entries import with_fills
from deskhand.task.model.step_parts import understood
from deskhand.task.model.steps import Step
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.logs.field_log import FieldLog
from deskhand.teaching.logs.lesson_downloads import DownloadWatch
from deskhand.teaching.logs.lesson_saves import SaveWatch
from deskhand.teaching.logs.scene_log import SceneLog
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.sheets.cell_steps import with_cell_steps
from deskhand.teaching.sheets.sheet_log import SheetLog
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.slots.widening import with_whole_values
from deskhand.teaching.texts.passage_steps import with_passage_steps
from deskhand.teaching.texts.text_log import TextLog


class LessonLogs:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self.fields, self.sheets, self.views = FieldLog(sentence), SheetLog(), SceneLog(sentence)
        self._downloads, self._saves, self._texts = DownloadWatch(), SaveWatch(), TextLog()

    def note(self, scene: Scene, gesture: Gesture) -> None:
        step, screen, after = scene.step, scene.screen, scene.change.after
        self._downloads.note(step, screen.window, gesture.start)
        self._saves.note(step, screen.window, gesture.start)
        self.fields.note_gesture(step, screen, after)
        self.sheets.note(step.id, screen.window.id, gesture)
        if not self.sheets.is_in_a_sheet(step.id):  # a cell's editor has a paragraph too
            self._texts.note(step, screen, after, scene.point, scene.typed)
        self.views.note(scene)

    def entries(
        self, steps: list[Step], dropped: Collection[int], files: LessonFiles | None
    ) -> tuple[list[Step], set[int]]:
        """Return the steps with cells, passages and fields as entries, and the ids that a passage has replaced."""
        sentence = self._sentence
        steps = with_cell_steps(steps, self.sheets, sentence) if self.sheets else steps
        steps, replaced = with_passage_steps(steps, self._texts, sentence, dropped)
        steps = self._downloads.marked(self._saves.marked(steps), sentence)
        steps = files.with_pastes_typed(steps, self.fields.pasted_by) if files else steps
        return [understood(step) for step in self._with_fills(with_whole_values(steps, sentence))], set(replaced)

    def _with_fills(self, steps: list[Step]) -> list[Step]:
        """A `Fill` has the id of its typing. Its scene begins with its click, which shows the row that it is in."""
        steps, clicks = with_fills(steps, self.fields.unique)
        scenes = self.views.scenes
        for fill, click in clicks.items():
            if fill in scenes and click in scenes:
                scenes[fill] = dataclasses.replace(scenes[click], change=scenes[fill].change)
        return steps
