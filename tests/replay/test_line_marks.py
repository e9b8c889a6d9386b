"""A key that put a mark on a line is there to leave that mark, whatever the line had before."""

import pytest

from deskhand.screen.screens import screen_of
from deskhand.screen.signs.line_marks import has_mark
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, box, text
from support.kept_lessons import LESSONS, moments_of

NOTES = ("Order paper", "Call the plumber", "Water the ferns")


class Notes(Paper):
    """Ctrl+1 takes the chosen note from no box to an empty box, a ticked one, and none again."""

    def __init__(self, stage=0):
        super().__init__(Notes.lines, stages=dict.fromkeys(NOTES, 0) | {NOTES[2]: stage}, chosen=None)

    def lines(self):
        for number, (note, stage) in enumerate(self.stages.items()):
            top = 80 + 40 * number
            yield text(note, 60, top, action=lambda note=note: vars(self).update(chosen=note))
            yield from [box("item", (30, top, 18, 18))] * (stage > 0)
            yield from [text("X", 34, top)] * (stage == 2)

    def press(self, chord):
        self.chords.append(chord)
        self.stages[self.chosen] = (self.stages[self.chosen] + 1) % 3


@pytest.mark.parametrize("accessible", [True, False], ids=["tree", "pixels"])
@pytest.mark.parametrize(
    ("stage", "status", "presses"), [(0, "done", 1), (1, "done", 0), (2, "stuck", 1)], ids=["bare", "marked", "ticked"]
)
def test_a_key_that_switches_a_mark_is_pressed_only_where_the_mark_is_missing(accessible, stage, status, presses):
    lesson = Notes()
    script = ("click", lesson.middle_of(NOTES[0])), ("press", "ctrl+1")
    task = teach(lesson, 'Make "Order paper" a to-do', *script, accessible=accessible)
    run = perform(task, app := Notes(stage), accessible, **{task.slots[0].name: NOTES[2]})
    assert (run.status, len(app.chords)) == (status, presses), run.message


def test_the_box_that_pushed_a_real_note_aside_is_its_mark():
    builder = StepBuilder(Sentence("Add the to-do Order new door badges"), lambda step: None, lambda doubt: None)
    for moment in (moments := list(moments_of(LESSONS / "basket-to-do.zip"))):
        builder.feed(moment)
    click, key, _ = builder.steps[-3:]
    canvases = [screen_of(frame := moment.views[-1], frame.active).canvas for moment in moments[-4:]]
    assert [has_mark(canvas, click.target.box, key.effect.mark) for canvas in canvases[1:3]] == [False, True]
    assert not has_mark(canvases[0], click.target.box, key.effect.mark)
