"""Lessons and runs on the assistant's desktop, through a real service. Only its clock is set by the test."""

import contextlib
import csv
import subprocess

import pytest

from deskhand.client import BadInput, DeskhandError, Stopped
from support.apps.studio import COUNT, FIELD, LINK, OTHER_FIELD, SEND, teach_post
from support.display import wait_for
from support.service import DAY, MORNING, Served, event_of


def test_a_count_is_checked_daily_across_a_restart(served, viewer, studio, tmp_path):
    deskhand = served.deskhand
    assert deskhand("desktop", "add", f"{studio.address}/?sign-in", "--as", "Studio").exit == 0
    served.open("studio", "Studio")
    served.client.request("POST", "/desktop/take-over")
    viewer.settle()
    viewer.click(*LINK)  # before the lesson, so a run must find its own way to this page
    with served.lesson(viewer, "count", "Check the subscriber count"):
        viewer.read(*COUNT)
    assert served.steps == ["Read the value beside Subscribers as subscribers"]

    scheduled = deskhand("ask", "check the subscriber count every day at 8")
    assert (scheduled.status, scheduled.when) == ("done", "every day at 8:00 am")
    assert scheduled.next == [f"2027-03-0{day}T08:00:00+00:00" for day in range(1, 6)]
    served.set_clock(MORNING + 3600)
    assert served.ended(1)["outputs"] == {"subscribers": "12,480"}

    served.stop()
    served.start()
    assert served.titles() == []
    studio.count = "12,516"
    served.set_clock(served.now + DAY)
    assert served.ended(2)["status"] == "done"
    assert studio.visits[-1] == ("/stats", "session=ana")

    studio.count = "12,601"  # the page that the last run left open still shows the old one
    served.set_clock(served.now + DAY)
    served.ended(3)
    wait_for(lambda: served.titles() == ["Analytics"], "the last run's window to close")
    assert [line["number"] for line in deskhand("readings", "count").lines] == [12480, 12516, 12601]
    assert deskhand("readings", "count", "--csv", tmp_path / "series.csv").exit == 0
    rows = csv.DictReader((tmp_path / "series.csv").read_text("utf-8-sig").splitlines())
    assert [(row["run"], row["subscribers"]) for row in rows] == [("1", "12,480"), ("2", "12,516"), ("3", "12,601")]
    assert [line["message"] for line in deskhand("list", "notices").lines] == [
        "count: subscribers: 12,601 (was 12,516)",
        "count: subscribers: 12,516 (was 12,480)",
    ]


def test_a_person_takes_over_and_a_crash_repeats_nothing(served, viewer, studio, tmp_path):
    client, headline = served.client, "Größe 日本語"
    teach_post(served, viewer, studio, headline)
    assert served.taught["examples"] == studio.posts.pop() == {"headline": headline}
    viewer.click(*LINK)
    assert "Take over first" in next(event["message"] for event in viewer.events if event["event"] == "refused")

    asking = client.ask("Post Summer fair", attended=True)
    question = event_of(asking, "question")
    assert (question["message"][:12], client.runs()[0]["status"]) == ('Press "Send"', "waiting")
    with pytest.raises(DeskhandError, match="Take over first"):
        client.request("POST", "/desktop/open", what="Browser")
    client.request("POST", "/desktop/take-over")
    asking.answer(question["question"], True)
    with pytest.raises(BadInput, match="no longer open"):
        asking.answer(question["question"], True)
    event_of(asking, "paused")
    viewer.click(*OTHER_FIELD)
    viewer.type("by hand")
    behind, dropped = (client.run("post", {"headline": text}, yes=True) for text in ("Next", "Never"))
    event_of(dropped, "queued")
    dropped.stop()
    assert (dropped.wait()["status"], studio.posts) == ("stopped", [])
    client.request("POST", "/desktop/hand-back")
    assert [asking.wait()["status"], behind.wait()["status"]] == ["done", "done"]
    assert studio.posts == [{"headline": "Summer fair", "remark": "by hand"}, {"headline": "Next"}]

    studio.open.clear()
    event_of(client.run("post", {"headline": "Once"}, yes=True), "turn")
    queued = event_of(client.run("post", {"headline": "Later"}, yes=True), "run")["run"]
    wait_for(lambda: len(studio.posts) == 3, "the post")
    served.stop(kill=True)
    studio.open.set()
    served.start()
    assert served.ended(queued)["status"] == "done"
    crashed = served.ended(queued - 1)
    assert (crashed["status"], crashed["message"][:15]) == ("unknown", "Outcome unknown")
    assert [post["headline"] for post in studio.posts[2:]] == ["Once", "Later"]
    assert [(n["kind"], n["run"]) for n in served.client.request("GET", "/notices")] == [("help", queued - 1)]

    (sheet := tmp_path / "posts.csv").write_text("headline\nFrom afar\n")
    elsewhere = {"DESKHAND_HOME": str(tmp_path / "other"), "DESKHAND_TOKEN": served.deskhand("serve", "--token").token}
    result = served.deskhand("run", "post", "--each", sheet, "--yes", "--server", served.url, **elsewhere)
    assert (result.status, studio.posts[-1]) == ("done", {"headline": "From afar"})
    assert '"From afar","done"' in (tmp_path / "posts-results.csv").read_text()
    assert not (tmp_path / "other").exists()

    # Unapproved, a schedule's run does nothing until it is told to.
    assert (
        "wait for your OK" in served.deskhand("schedule", "post", "every day at 8", "--set", "headline=Daily").message
    )
    served.set_clock(MORNING + 3600)
    assert (served.ended(queued + 2)["status"], len(studio.posts)) == ("stuck", 5)
    assert served.deskhand("continue", "--yes").status == "done"
    assert studio.posts[5:] == [{"headline": "Daily"}]


def test_a_lesson_can_pause_take_a_step_back_and_change_applications(served, viewer, studio):
    for channel in ("", "?another", ""):  # the same title in two windows, and back to the first
        served.open(f"{studio.address}/stats{channel}", "Analytics")
        viewer.settle()
    viewer.settle()
    with served.lesson(viewer, "boast", "Announce the count", previews=True) as lesson:
        lesson.steer("read", point=COUNT)
        assert event_of(lesson, "gesture")["description"] == "Read 12,480"
        served.open(f"{studio.address}/post", "New post")
        viewer.settle()
        viewer.click(*FIELD)
        viewer.type("12,480")
        viewer.settle(0.8)
        viewer.press("tab")
        lesson.steer("drop", gesture=event_of(lesson, "gesture", description="Press Tab")["gesture"])
        lesson.steer("pause")
        viewer.settle(0.8)
        viewer.type("not part of it")
        viewer.settle(0.8)  # the keys are sent one by one, and must all be in before the pause ends
        lesson.steer("resume")
        viewer.settle()
        viewer.click(*SEND)
        lesson.steer("note", gesture=event_of(lesson, "gesture", description='Press "Send"')["gesture"], text="Out!")
    assert served.steps[1:] == ['Fill "Headline" with "{subscribers}"', 'Press "Send"']
    assert served.taught["start"]["command"][-1] == f"--app={studio.address}/stats"
    assert served.taught["steps"][-1]["note"] == "Out!"

    [server] = served.descendants("Xvfb")
    server.kill()
    studio.count = "13,002"
    result = served.client.run("boast", yes=True).wait()
    assert result["status"] == "done", result["message"]
    assert studio.posts[-1] == {"headline": "13,002"}


def test_nothing_gets_out_of_the_desktop_or_into_it(tmp_path, screen):
    users = screen.env | {"DBUS_SESSION_BUS_ADDRESS": screen.bus(), "WAYLAND_DISPLAY": "wayland-0"}
    with contextlib.closing(Served(tmp_path, **users)) as served:
        screen.start("mousepad", DBUS_SESSION_BUS_ADDRESS=users["DBUS_SESSION_BUS_ADDRESS"])
        screen.window("Mousepad")
        deskhand = served.deskhand
        assert {"Gmail", "Mousepad"} <= {line["application"] for line in deskhand("desktop", "catalogue").lines}
        assert deskhand("desktop", "add", "mousepad").exit == 0
        assert deskhand("desktop", "open", "Mousepad").window == deskhand("desktop", "open", "Mousepad").window
        desktop = deskhand("desktop")
        assert [window["application"] for window in desktop.windows] == ["Mousepad"]
        assert len([window for window in screen.desktop.grab().windows if window.kind == "main"]) == 1

        def xdotool(*words, **env):
            env |= {"PATH": screen.env["PATH"], "DISPLAY": desktop.display}
            return subprocess.run(["xdotool", *words], env=env, capture_output=True).returncode

        assert xdotool("getmouselocation") != 0
        assert deskhand("desktop", "paste", "Grüße").exit == 0
        assert xdotool("key", "--delay", "200", "ctrl+v", "x", "ctrl+a", "ctrl+c", XAUTHORITY=desktop.xauthority) == 0
        wait_for(lambda: served.client.request("GET", "/desktop/clipboard")["text"] == "Grüßex", "the copy")

        (tmp_path / "note.txt").write_text("hello")
        assert deskhand("desktop", "put", tmp_path / "note.txt").exit == 0
        assert (served.home / "desktop/home/Shared/note.txt").read_text() == "hello"
        assert deskhand("desktop", "get", "../token").exit == 2


def test_a_resumed_lesson_keeps_out_what_was_taken_back_and_shows_no_password(served, viewer, studio):
    sentence, opens = "Post with the password Zebra77q", f"chromium --app={studio.address}/post"
    lesson = served.client.teach("post", sentence, opens=opens, previews=True)
    assert event_of(lesson, "recording")["sentence"] == "Post with the password •••"
    wait_for(lambda: served.titles() == ["New post"], "the page")
    viewer.settle()
    viewer.click(*OTHER_FIELD)
    viewer.click(*FIELD)
    lesson.steer("drop", gesture=1)
    lesson.stop()
    with pytest.raises(Stopped, match="cut short"):
        lesson.wait()
    with served.lesson(viewer, "post", sentence, resume=True):
        viewer.type("Zebra77q")
    assert served.steps == ['Fill "Headline" with the secret {headline}']
