from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Place, Press, Type
from deskhand.teaching.steps.late_answers import with_late_answers

MAIN, DIALOG = Place("Notes", "main", "Home", (800, 600)), Place("Notes", "dialog", "Jump to", (300, 100))


def test_keys_that_were_typed_ahead_belong_to_the_window_that_got_them():
    opens, closes = Effect(opens="dialog"), Effect(closes=True)
    recorded = [
        Press(id=1, place=MAIN, chord="ctrl+j"),
        Type(id=2, place=MAIN, text="Redwood", effect=opens),
        Press(id=3, place=DIALOG, chord="enter"),
        Press(id=4, place=DIALOG, chord="ctrl+end"),
        Type(id=5, place=DIALOG, text="Paula", effect=closes),
        Press(id=6, place=MAIN, chord="ctrl+s"),
    ]
    steps = with_late_answers(recorded)
    assert [step.place for step in steps] == [MAIN, DIALOG, DIALOG, MAIN, MAIN, MAIN]
    assert [step.effect for step in steps] == [opens, Effect(), closes, Effect(), Effect(), Effect()]
