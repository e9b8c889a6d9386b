"""What needs the user stays on the page, and the page stays usable."""

import re

from playwright.sync_api import expect

from deskhand.service.library.library import Library
from support.apps.studio import FIELD, leave_two_approvals, teach_a_code, teach_post
from support.companion import DESKTOP, PHONE, Device, chromium
from support.display import wait_for
from support.fakes.steps import task, typing
from support.service import event_of
from support.voices import spoken

BROKEN_WORDS = """[...document.querySelectorAll('.attention button')].filter((button) => {
    const range = document.createRange();
    range.selectNodeContents(button);
    return range.getClientRects().length > 1;
}).map((button) => button.textContent)"""


def test_two_approvals_a_batch_and_a_question_outlast_a_reload_a_restart_and_no_socket(
    served, viewer, studio, device, tmp_path
):
    teach_post(served, viewer, studio, "Spring sale")
    teach_a_code(served, viewer, studio)
    leave_two_approvals(served)
    (sheet := tmp_path / "posts.csv").write_text("headline\nA\nB\nC\n")
    studio.open.clear()
    served.client.run_each("post", sheet, yes=True)
    wait_for(lambda: studio.posts[1:], "the first row")
    served.stop(kill=True)
    studio.open.set()
    served.start()
    device.refuse_sockets()
    device.pair(served)
    device.page.reload()

    def deal_with(title, *buttons):
        device.sees(title)
        device.page.locator(".needs").get_by_text(re.compile(f"^{title}")).first.click()
        for name in buttons:
            expect(device.button(name)).to_be_enabled()
            assert device.page.evaluate(BROKEN_WORDS) == []
            device.press(name)

    device.sees("The live connection does not open")
    expect(device.page.locator(".needs > *")).to_have_count(4)
    assert str(tmp_path) not in (shown := device.page.locator("body").inner_text()) and "--" not in shown
    deal_with("Post One", "Approve")
    expect(device.page.locator(".result")).to_contain_text("Done")
    deal_with("Post Two", "Refuse")
    deal_with("post: posts", "Do the rest", "Yes")
    expect(device.page.locator(".result")).to_contain_text("2 of 3 rows are done")
    deal_with("post: posts", "Leave it")
    deal_with("code", "Always use this")
    expect(device.page.locator(".needs > *")).to_have_count(0)
    assert [post["headline"] for post in studio.posts[1:]] == ["A", "One", "B", "C"]


def test_help_fits_the_step_and_answers_stay_on_their_own_device(served, viewer, studio, device, devices):
    teach_post(served, viewer, studio, "Spring sale")
    device.pair(served)
    (other := devices(DESKTOP)).pair(served, "Other")
    device.ask("Post Never")
    device.press("No")
    expect(device.page.locator(".result")).to_contain_text("Refused")
    assert (other.page.locator(".result").count(), served.client.request("GET", "/needs")) == (0, [])

    studio.button = "Closed"
    served.client.run("post", {"headline": "Late"}, yes=True, patience=1).wait()
    expect(device.button("Show me")).to_be_enabled()
    assert (device.button("It did work").count(), device.page.evaluate(BROKEN_WORDS)) == (0, [])
    device.press("Show me")
    device.sees('Show me this step: Press "Send"')
    device.click_desktop(*FIELD)
    expect(device.page.locator(".checklist li")).to_have_count(1)
    device.press("Read a value")
    device.click_desktop(120, 40)
    device.sees("Read ")
    device.page.once("dialog", lambda dialog: dialog.accept())
    device.press("Discard")

    studio.button = "Send"
    wait_for(lambda: not served.client.status()["jobs"], "the lesson's end")
    asking = served.client.run("post", {"headline": "Fair"}, attended=True)
    question = event_of(asking, "question")["question"]
    other.press("Take over")
    other.sees("You have taken over")
    asking.answer(question, True)
    event_of(asking, "paused")
    served.client.request("DELETE", "/devices", name="Other")
    assert [step["was_taken_over"] for step in served.client.trace(asking.wait()["run"])["steps"]] == [False, True]
    expect(device.button("Run it afresh")).to_be_visible()
    assert device.button("Try again").count() == 0


def test_old_link_back_spaces_undo_and_removing_a_schedule(served, device):
    library = Library(served.home)
    library.save(task("Greet {who}", typing("{who}"), name="greet", who="Ana"))
    served.client.request("POST", "/task/revise", name="greet", revision={"change": "sentence", "text": "Welcome Ana"})
    served.client.schedule("greet", "every day at 8", {"who": "Jon"}).wait()
    link, page = device.pair(served), device.page
    page.goto("about:blank")
    page.goto(link)
    page.get_by_role("button", name="Welcome who").click()
    page.get_by_label("Who").fill("   ")
    device.press("Run")
    page.evaluate("history.back()")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert served.client.runs() == []
    page.get_by_role("button", name="Welcome who").click()
    page.get_by_role("button", name="Undo the last change").click()
    expect(page.get_by_role("button", name="Greet who")).to_be_visible()
    device.go("Schedules")
    page.once("dialog", lambda dialog: dialog.accept())
    device.press("Remove the schedule")
    device.sees("There are none")


def test_a_spoken_request_is_shown_and_not_run(served, tmp_path):
    Library(served.home).save(task("Add {count} apples to the basket", typing("{count}"), count="3"))
    sound = spoken("Add twenty five apples to the basket", tmp_path / "said.wav")
    options = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"
    with chromium(*options, f"--use-file-for-fake-audio-capture={sound}%noloop") as browser:
        (phone := Device(browser, PHONE)).pair(served)
        phone.press("Speak")
        phone.sees("I am listening.")
        phone.page.wait_for_timeout(4000)
        phone.press("Speak")
        expect(phone.page.get_by_label("What should I do?")).to_have_value("Add 25 apples to the basket")
        assert (served.client.status()["jobs"], served.client.runs(), phone.faults) == ([], [], [])
