"""Notices by mail, from a real service to a server on loopback, and the rules for when one goes out."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import apprise
import pytest
from playwright.sync_api import expect

from deskhand.service.library.library import Library
from deskhand.service.notifying.notifier import Notifier
from deskhand.service.notifying.occasions import Occasions
from deskhand.service.notifying.outbox import Letter, Outbox
from deskhand.ui.dialogs.channel_dialog import mail_address
from support.apps.studio import teach_post
from support.display import wait_for
from support.fakes.steps import click, task
from support.service import DAY, MORNING, Served, Viewer

FORMATS = Path(__file__).parents[1] / "formats"


def test_a_scheduled_run_waits_and_its_mail_leads_to_the_approval(tmp_path, keyring_env, studio, devices, mail):
    with contextlib.closing(Served(tmp_path, **keyring_env)) as served:
        with contextlib.closing(Viewer(served.client)) as viewer:
            teach_post(served, viewer, studio, "Spring sale")
        adding = served.deskhand.start("notify", "--add", stdin=subprocess.PIPE)
        assert "I added E-Mail" in adding.communicate(mail.url + "\n")[0]
        assert (served.deskhand("notify", "--test").exit, mail.mails.pop()["Subject"]) == (0, "A test from Deskhand")
        (phone := devices()).pair(served)
        phone.page.goto("about:blank")

        served.client.schedule("post", "every day at 8", {"headline": "Secret sale"}, zone="UTC").wait()
        served.set_clock(MORNING + 3600)
        wait_for(lambda: mail.mails, "the mail")
        assert mail.mails[0]["Subject"] == 'The task "post" needs you'
        assert ("Secret sale" in mail.text(), [*mail.mails[0].iter_attachments()]) == (False, [])
        phone.page.goto(re.search(r"http\S+", mail.text())[0])
        phone.sees("Post Secret sale")
        expect(phone.page.get_by_role("img", name="What will be pressed")).to_be_visible()
        assert len(studio.posts) == 1
        phone.press("Approve")
        expect(phone.page.locator(".result")).to_contain_text("Done")
        assert (studio.posts[1:], served.ended(1)["status"]) == ([{"headline": "Secret sale"}], "done")
        assert served.deskhand.files_with("me@example.org") == []

        for name, value in (("notify-ends", "yes"), ("notify-details", "picture")):
            served.client.request("POST", "/settings", name=name, value=value)
        served.client.reschedule(1, approved=True)
        served.set_clock(served.now + DAY)
        wait_for(lambda: mail.mails[1:], "the second mail")
        assert mail.mails[1]["Subject"] == 'The task "post" is done'
        assert [part.get_content_maintype() for part in mail.mails[1].iter_attachments()] == ["image"]


@pytest.mark.slow
def test_a_notice_that_cannot_be_sent_is_shown_and_tried_again_after_a_restart(tmp_path, mail):
    Library(tmp_path / "data").save(task("Send it", click("Send", commits=True), name="<b>send"))
    with contextlib.closing(Served(tmp_path, DESKHAND_SECRET_CHANNEL=mail.url)) as served:
        mail.refuses = True
        served.client.schedule("<b>send", "every day at 8", zone="UTC").wait()
        served.set_clock(MORNING + 3600)
        wait_for(lambda: "I will try again" in str(served.client.request("GET", "/notices")), "the complaint")
        assert served.deskhand("notify").waiting == 1
        served.stop()
        mail.refuses = False
        served.set_clock(served.now + 60)
        served.start()
        wait_for(lambda: mail.mails, "the mail")
        html = mail.mails[0].get_body(("html",))
        assert 'The task "<b>send" needs you' in mail.text() and not (html and "<b>" in html.get_content())
        wait_for(lambda: not served.deskhand("notify").problem, "the complaint to go")
        refused = served.deskhand.start("notify", "--add", stdin=subprocess.PIPE)
        assert "I cannot use that address" in refused.communicate("me@example.org\n")[1]


def sendings(titles_at, minutes):
    outbox, sent = Outbox(), []
    for now in range(0, minutes * 60, 60):
        for title in titles_at(now):
            outbox.add(Letter(title, "", "", 0, now, now, ["Mail"]))
        while letter := outbox.next_due(now):
            sent.append((now // 60, letter.title, letter.others + 1))
            outbox.settle(letter, [], now)
    return sent


def test_a_failure_each_minute_sends_five_notices_in_the_first_hour_and_holds_up_no_other():
    sent = sendings(lambda now: ["a", "b"] if now == 1200 else ["a"], 130)
    assert [minute for minute, title, _ in sent if title == "a"] == [0, 2, 6, 14, 30, 62, 122]
    assert (20, "b", 1) in sent and sum(count for _, title, count in sent if title == "a") == 123
    assert len(sendings(lambda now: [str(now)], 60)) == 20


def test_neither_a_broken_channel_nor_an_earlier_question_delays_a_new_notice():
    (outbox := Outbox()).add(first := Letter("a", "", "", 0, 0, 0, ["Mail"], tries=9))
    outbox.settle(first, ["Mail"], 0)
    outbox.add(second := Letter("a", "", "", 0, 10, 10, ["Mail", "ntfy"]))
    assert outbox.next_due(10) is second
    outbox.settle(second, [], 10)
    outbox.withdraw("a")
    outbox.add(third := Letter("a", "", "", 0, 20, 20, ["Mail"]))
    assert outbox.next_due(20) is third


def test_only_the_channel_that_failed_is_tried_again_for_a_day_also_if_the_clock_goes_back():
    (outbox := Outbox()).add(letter := Letter("a", "", "", 0, DAY, DAY, ["Mail", "ntfy"]))
    assert outbox.settle(letter, ["Mail"], DAY)
    assert (outbox.next_due(DAY + 29), outbox.next_due(DAY + 30).channels) == (None, ["Mail"])
    assert outbox.next_due(0) is letter
    assert (outbox.settle(letter, ["Mail"], 2 * DAY), outbox.letters) == (False, [])


@pytest.mark.parametrize(("seconds", "told"), [(5, None), (60, "needs you")])
def test_a_run_that_someone_asked_for_is_reported_only_if_they_may_have_left(seconds, told):
    occasions = Occasions()
    occasions.of({"event": "job", "job": 1, "task": "post"}, 0)
    occasions.of({"event": "run", "job": 1, "task": "post", "run": 4}, 0)
    question = occasions.of({"event": "question", "job": 1, "kind": "secret", "message": "code"}, 1)
    assert (question.delay, occasions.of({"event": "answered", "job": 1}, 2).is_over) == (30, True)
    result = {"status": "stuck", "run": 4, "outputs": {}, "message": "Lost."}
    assert getattr(occasions.of({"event": "end", "job": 1, "result": result}, seconds), "what", None) == told


def test_the_mail_form_gives_an_address_that_apprise_reads_back():
    channel = apprise.Apprise.instantiate(mail_address("ida+x@example.org", "p@ss/w:rd %41#", "smtp.example.org:465"))
    assert (channel.user, channel.password) == ("ida+x@example.org", "p@ss/w:rd %41#")
    assert (channel.smtp_host, channel.port, channel.secure_mode) == ("smtp.example.org", 465, "ssl")
    assert channel.targets[0][1] == "ida+x@example.org"


def test_a_released_file_of_channels_opens(tmp_path):
    shutil.copy(FORMATS / "channels-1.json", tmp_path / "channels.json")
    [channel] = Notifier(Library(tmp_path), str, print).channels()
    assert (channel["channel"], channel["waiting"]) == ("E-Mail", 1)
