"""Schedules against the real store, with a clock that the test sets."""

import time

import pytest
from msgspec.structs import replace

from deskhand.service.context import JobContext
from deskhand.service.editing import task_edits
from deskhand.service.library.library import Library
from deskhand.service.requests import sentence_request
from deskhand.service.triggers import scheduler, schedules
from deskhand.service.triggers.schedules import Change
from deskhand.task.errors import BadInput
from support.fakes.steps import click, task, typing
from support.service import DAY, MORNING

EIGHT = MORNING + 3600


class Office:
    def __init__(self, folder):
        self.now, self.notices = MORNING, []
        self.library = Library(folder, lambda: self.now)
        self.library.save(task("Look up {who}", typing("{who}"), name="look", who="Ana Lima"))

    def schedule(self, when="every day at 8", missed="run"):
        schedules.create(
            self.library, "look", when, {"who": "Jon"}, "change", missed, JobContext(approved=True, zone="UTC")
        )

    def at(self, moment):
        went_back, self.now = moment < self.now, moment
        if went_back:
            scheduler.follow_clock_back(self.library)
        return list(scheduler.claim_due(self.library, self.tell))

    def finish_at(self, *moments):
        """Returns when each run was due that these moments brought."""
        due = []
        for moment in moments:
            for saved in self.at(moment):
                self.end(saved, "done")
                due.append(saved.due)
        return due

    def tell(self, kind, message, run):
        self.notices.append((kind, message))

    def end(self, saved, status):
        saved.run.status, saved.run.message = status, "No luck."
        self.library.update_run(saved.id, saved.run)
        scheduler.report(self.library, saved, self.tell)

    def statuses(self):
        return [saved.run.status for saved in reversed(self.library.runs())]

    def ask(self, sentence):
        return sentence_request.ask(self.library, sentence, JobContext(dry_run=True, zone="UTC"))


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


def test_a_time_is_claimed_once_whoever_tries_and_wherever_the_clock_goes(office, tmp_path):
    office.schedule()
    [stale] = Library(tmp_path).schedules.all()
    assert office.at(EIGHT - 1) == []
    [run] = office.at(EIGHT + 1)
    assert (run.due, run.run.values, run.run.approved) == (EIGHT, {"who": "Jon"}, True)
    assert Library(tmp_path).schedules.claim(stale, EIGHT + DAY, [(EIGHT, 1, "queued", "{}")]) == []
    office.end(run, "done")
    assert office.at(EIGHT - 600) + office.at(EIGHT + 5) == []


@pytest.mark.parametrize(
    ("missed", "late", "statuses"),
    [("run", 7200, ["queued"]), ("skip", 7200, ["skipped"]), ("skip", 30, ["skipped", "queued"])],
)
def test_missed_times_catch_up_once_or_are_visibly_skipped(office, missed, late, statuses):
    office.schedule(missed=missed)
    office.at(EIGHT + 3 * DAY + late)
    assert office.statuses() == statuses
    later = 3 if late > 120 else 2
    assert office.library.run(1).run.remark == f"I was not running on 2027-03-01 at 08:00 and {later} later times."
    assert [kind for kind, _ in office.notices] == ["skipped"] * ("skipped" in statuses)
    assert office.library.schedules.all()[0].due == EIGHT + 4 * DAY


def test_runs_never_pile_up_and_a_pause_takes_one_out_of_the_queue(office):
    office.schedule("every minute")
    assert [len(office.at(MORNING + 60 * minutes)) for minutes in (1, 2, 500_000)] == [1, 0, 0]
    assert "over 999 later times, as run 1 had not ended" in office.library.run(3).run.message
    schedules.change(office.library, 1, Change(paused=True))
    assert (office.at(office.now + DAY), office.statuses()) == ([], ["skipped"] * 3)


def test_a_schedule_pauses_after_three_stuck_runs_in_a_row_and_says_why(office):
    office.schedule()
    for day, status in enumerate(("stuck", "stuck", "done", "stuck", "failed", "stuck")):
        office.end(*office.at(EIGHT + day * DAY), status)
    assert [kind for kind, _ in office.notices] == ["help"] * 5 + ["paused"]
    assert office.notices[-1][1].endswith("Its last 3 runs needed help. The last one said: No luck.")
    assert office.at(EIGHT + 9 * DAY + 500) == []
    schedules.change(office.library, 1, Change(paused=False))
    office.end(*office.at(EIGHT + 10 * DAY), "stuck")
    assert (office.library.schedules.all()[0].paused, len(office.statuses())) == ("", 7)


def test_an_approval_holds_for_the_steps_that_it_was_given_for(office):
    office.schedule()
    (library := office.library).rename("look", "find")
    library.save(replace(library.task("find").task, sentence="Find {who}"))
    [run] = office.at(EIGHT)
    office.end(run, "done")
    library.save(replace(known := library.task("find").task, steps=(*known.steps, click("Pay", commits=True))))
    assert [run.run.approved, office.at(EIGHT + DAY)[0].run.approved] == [True, False]
    library.delete("find")
    assert library.schedules.all() == []


def test_a_value_that_becomes_a_secret_leaves_the_schedule(office, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    office.schedule()
    task_edits.make_secret(office.library, "look", 1)
    [row] = office.library.schedules.all()
    assert ("Jon" in row.body, "became a secret" in row.paused) == (False, True)


@pytest.mark.parametrize(
    ("sentence", "who", "when"),
    [
        ("Look up Jon Berg every day at 8", "Jon Berg", "every day at 8:00 am"),
        ("Every Monday at 9:30, look up Jon Berg.", "Jon Berg", "every Monday at 9:30 am"),
        ("Look up Jon at 7pm on Sundays and tell me each time", "Jon", "every Sunday at 7:00 pm"),
        ("Look up Mr Friday on the 1st of every month", "Mr Friday", "on the 1st of every month at 9:00 am"),
        ("Look up Jon Mon-Fri at 9 and let me know", "Jon", "every weekday at 9:00 am"),
        ("Look up China Daily", "China Daily", None),
        ("Look up Every Little Thing", "Every Little Thing", None),
        ('Look up "Yoga every Monday"', "Yoga every Monday", None),
    ],
)
def test_a_request_can_say_when(office, sentence, who, when):
    result = office.ask(sentence)
    assert (result["status"], result["values"], result.get("when")) == ("planned", {"who": who}, when)


def test_times_that_may_be_meant_as_text_are_not_guessed_at(office):
    office.library.save(task("Note {text}", typing("{text}"), name="note", text="call the bank about the loan"))
    office.library.save(task("Water the plants every day", typing("x"), name="water"))
    assert "part of the text" in office.ask("Note take the pills every day at 8")["message"]
    assert "part of the text" in office.ask("Look up We are open on Sundays")["message"]
    assert "when" not in office.ask("Water the plants every day")
    assert office.ask("Remember that I swim every Monday at 7")["message"].startswith("I would remember")


@pytest.mark.parametrize(
    "sentence",
    [
        "Look up Jon every day at 8 EST",
        "Look up Jon twice daily",
        "Look up Jon on Mondays at 9 and Fridays at 5pm",
        "Every Monday look up Jon at 5pm",
        "Every day at 8 look up Jon except on Sundays",
    ],
)
def test_times_that_are_not_all_understood_never_end_up_in_a_value(office, sentence):
    office.library.store.set_setting("embedding-model", "none")
    with pytest.raises(BadInput, match="Sundays at 7pm"):
        office.ask(sentence)


def test_the_same_times_in_other_words_make_no_second_schedule(office):
    for when in ("every day at 8", "0 8 * * 1-7", "every day at 9"):
        office.schedule(when)
    with pytest.raises(BadInput, match="Schedule 1 does that already"):
        schedules.change(office.library, 2, Change(when="daily at 8am"))
    assert len(office.at(EIGHT)) == 1


def test_a_run_that_must_not_be_late_leaves_the_queue_after_an_hour(office):
    office.schedule(missed="skip")
    office.at(EIGHT)
    office.at(EIGHT + 3601)
    assert (office.statuses(), office.notices[0][0]) == (["skipped"], "skipped")


def test_a_clock_that_jumps_ahead_and_back_silences_nothing_and_doubles_nothing(office):
    office.schedule()
    assert office.finish_at(EIGHT, EIGHT + 400 * DAY + 7200) == [EIGHT, EIGHT + DAY]  # the second one catches up
    assert office.finish_at(EIGHT + 60, *(EIGHT + day * DAY for day in (1, 2, 3))) == [EIGHT + 2 * DAY, EIGHT + 3 * DAY]


@pytest.mark.parametrize("when", ["every day at 8", "today at 8"])
def test_a_time_that_was_skipped_while_the_clock_was_ahead_runs_when_it_really_comes(office, when):
    office.schedule(when, missed="skip")
    assert office.finish_at(EIGHT + 400 * DAY + 7200, MORNING, EIGHT) == [EIGHT]
    assert office.statuses() == ["done"]


@pytest.mark.parametrize("has_run", [False, True])
def test_a_clock_that_is_reset_and_put_right_brings_no_run(office, has_run):
    office.schedule()
    now = EIGHT + 600 if has_run else MORNING + 600
    assert office.finish_at(now) == [EIGHT] * has_run
    assert office.finish_at(946_684_800, now + 60) == []
    assert office.finish_at(EIGHT + has_run * DAY) == [EIGHT + has_run * DAY]


def test_a_schedule_keeps_its_zone_when_the_computer_travels(office, monkeypatch):
    office.schedule()
    with monkeypatch.context() as travelling:
        travelling.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        due = office.finish_at(*(MORNING + 3600 * hour for hour in range(48)))
    time.tzset()
    assert due == [EIGHT, EIGHT + DAY]
