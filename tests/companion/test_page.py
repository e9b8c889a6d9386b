"""The page in a real browser, with a real service and its desktop."""

import csv

from playwright.sync_api import expect

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library
from deskhand.service.runs import run_records
from deskhand.task.run import Run
from support.apps.studio import FIELD, OTHER_FIELD, SEND, teach_post
from support.companion import DESKTOP, free_port
from support.display import wait_for
from support.fakes.steps import task, typing
from support.office_papers import invoice, pdf
from support.service import event_of

TOOLBAR = 87  # the height of the tabs and the address bar of the assistant's browser
DOUBLE_TAP = """async (button) => {
    for (const _ of [1, 2]) {
        document.querySelector(button).click();
        await new Promise((done) => setTimeout(done, 250));
    }
}"""
HAS_INK = "canvas => new Set(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data).size > 20"


def test_ask_watch_approve_take_over_stop_and_download(served, viewer, studio, device, tmp_path):
    teach_post(served, viewer, studio, "Spring sale")
    studio.posts.clear()
    device.pair(served)
    page = device.page

    device.ask("Post Summer fair")
    device.sees('Press "Send", with "Summer fair" in "Headline": this cannot be taken back')
    device.sees('Fill "Headline" with "Summer fair"')
    expect(page.locator(".cursor")).to_be_visible()
    wait_for(lambda: page.get_by_role("img", name="What will be pressed").evaluate(HAS_INK), "the picture")
    assert not device.is_too_wide()
    device.press("Take over")
    device.sees("You have taken over")
    device.click_desktop(*OTHER_FIELD)
    device.type_on_desktop("Größe")
    device.press("Hand back")
    device.press("Yes")
    expect(page.locator(".result")).to_contain_text("Done")
    assert studio.posts == [{"headline": "Summer fair", "remark": "Größe"}]

    device.go("Tasks")
    page.get_by_role("button", name="Post headline").click()
    page.get_by_label("Headline").fill("Never")
    device.button("Run").evaluate("button => { button.click(); button.click(); }")
    device.sees("A question")
    assert len(served.client.status()["jobs"]) == 1
    device.press("Stop")
    expect(page.locator(".result")).to_contain_text("Stopped")

    elsewhere = served.client.ask("Post Autumn", attended=True)
    page.reload()
    device.sees("A question")
    elsewhere.answer(event_of(elsewhere, "question")["question"], True)
    expect(device.button("Yes")).to_be_hidden()
    assert elsewhere.wait()["status"] == "done"

    (sheet := tmp_path / "My posts.csv").write_text("Title;Due\nFête;1\nWinter;2\n", "utf-8-sig")
    device.go("Tasks")
    page.get_by_role("button", name="Post headline").click()
    device.press("Use a spreadsheet")
    page.get_by_label("A spreadsheet with").set_input_files(sheet)
    page.get_by_label("Column for headline").select_option("Title")
    device.sees("Fête")
    device.press("Run 2 rows")
    device.sees("for all 2 rows")
    device.press("Yes")
    results = csv.DictReader(device.download("Each row’s result").splitlines())
    assert [(row["headline"], row["status"]) for row in results] == [("Fête", "done"), ("Winter", "done")]
    assert [post["headline"] for post in studio.posts] == ["Summer fair", "Autumn", "Fête", "Winter"]

    sheet.write_text("Title;Due\nFête;1\nWinter;2\nEaster;3\n", "utf-8-sig")
    device.go("Tasks")
    page.get_by_role("button", name="Post headline").click()
    device.press("Use a spreadsheet")
    page.get_by_label("A spreadsheet with").set_input_files(sheet)
    device.sees("1 of its rows are left")


def test_a_sheet_that_arrives_is_approved_also_where_no_socket_opens(served, viewer, studio, devices, tmp_path):
    teach_post(served, viewer, studio, "Spring sale")
    (inbox := tmp_path / "inbox").mkdir()
    served.client.schedule("post", f"when a spreadsheet arrives in {inbox}").wait()
    (phone := devices()).refuse_sockets()
    phone.pair(served)
    phone.sees("The live connection does not open")
    (inbox / "posts.csv").write_text("headline\nOne\nTwo\n")
    phone.press("Go ahead")
    phone.sees("for all 2 rows")
    phone.press("Yes")
    assert served.ended(1)["status"] == "done"
    assert [post["headline"] for post in studio.posts[1:]] == ["One", "Two"]
    phone.go("History")
    phone.page.get_by_role("link", name="Post Two").click()
    assert len(phone.download("Each row’s result").splitlines()) == 3


def test_a_task_is_taught_on_a_large_screen_and_its_schedule_is_steered_from_a_phone(served, studio, devices):
    (laptop := devices(DESKTOP)).pair(served)
    laptop.press("Teach me a task")
    laptop.page.get_by_label("The task, with").fill("Post Spring sale")
    laptop.page.get_by_label("The web address where").fill(f"{studio.address}/post")
    laptop.press("Start")
    laptop.sees("Show me the task")
    wait_for(lambda: any("New post" in title for title in served.titles()), "the page")
    laptop.page.wait_for_timeout(2000)
    for point, text in ((FIELD, "Spring sale"), (SEND, "")):
        laptop.click_desktop(point[0], point[1] + TOOLBAR)
        laptop.type_on_desktop(text)
    laptop.press("Finish")
    laptop.sees("Got it")

    [name] = (one["task"] for one in served.client.tasks())
    served.client.schedule(name, "every day at 8", {"headline": "News"}, zone="UTC").wait()
    (phone := devices()).pair(served)
    phone.go("Schedules")
    expect(phone.button("Pause")).to_be_visible()
    phone.page.evaluate(DOUBLE_TAP, ".side .card button")
    expect(phone.button("Resume")).to_be_visible()
    assert served.client.schedules()[0]["paused"]
    phone.press("Run now")
    phone.press("Approve")
    expect(phone.page.locator(".result")).to_contain_text("Done")
    assert studio.posts == [{"headline": "Spring sale"}, {"headline": "News"}]


def test_markup_stays_text_and_a_table_is_downloaded(served, device):
    markup = '<img src=x onerror="alert(1)"><b>bold'
    library = Library(served.home)
    library.save(task(f"Greet {markup} {{who}}", typing("{who}"), name=markup, who="Ana"))
    run = Run(markup, {"who": markup}, "done", message=markup, table=[{"message": "--yes " * 40, markup: "=1+1"}])
    run_records.begin(library, library.task(markup), run, JobContext())
    device.pair(served, markup)
    device.sees(f"Greet {markup}")
    device.go("History")
    device.page.get_by_role("link", name="Greet").click()
    expect(device.page.get_by_role("columnheader", name=markup)).to_be_visible()
    assert (device.page.locator("img[src=x]").count(), device.is_too_wide()) == (0, False)
    assert [*csv.reader(device.download("CSV").splitlines())][1][1] == "'=1+1"


def test_a_used_link_another_origin_and_a_removed_device_are_refused(served, studio, device, devices):
    link = device.pair(served)
    (second := devices(DESKTOP)).page.goto(link)
    second.press("Pair this device")
    second.sees("This link has been used")
    assert [line["device"] for line in served.deskhand("link", "--list").lines] == ["Mine"]

    token = device.page.evaluate("localStorage['deskhand-token']")
    second.page.goto(studio.address)
    attempts = """async ([url, token]) => [
        await fetch(url + "/overview", {headers: {Authorization: "Bearer " + token}})
            .then(() => "read", () => "refused"),
        await new Promise((done) => Object.assign(
            new WebSocket(url.replace("http", "ws") + "/live", [token, "deskhand"]),
            {onopen: () => done("open"), onerror: () => done("refused")})),
    ]"""
    assert second.page.evaluate(attempts, [served.url, token]) == ["refused", "refused"]
    assert device.page.evaluate(attempts, [served.url, token]) == ["read", "open"]

    assert served.deskhand("link", "--remove", "mine").exit == 0
    device.sees("This browser is not paired")


def test_it_says_when_it_is_offline_and_comes_back_by_itself(served, devices):
    (phone := devices()).pair(served)
    wait_for(lambda: phone.page.evaluate("caches.match('scripts/main.js').then(Boolean)"), "the page's own copy")
    served.stop()
    phone.sees("I cannot reach Deskhand")
    phone.page.reload()
    phone.sees("I cannot reach Deskhand")
    phone.ask("Remember that my office is Leeds")
    phone.sees("I cannot tell if that arrived")
    served.start()
    phone.sees("Ready")
    assert served.client.request("GET", "/facts") == []
    phone.press("Ask")
    expect(phone.page.locator(".result")).to_contain_text("Leeds")


def test_other_devices_get_in_only_over_tls_and_only_while_that_is_on(served, devices):
    port = free_port()
    assert served.deskhand("link").url.startswith(f"{served.url}/page/#pair/")
    served.deskhand("settings", "other-devices", f"127.0.0.1:{port}")
    (phone := devices(ignore_https_errors=True)).pair(served)
    assert phone.page.url.startswith(f"https://127.0.0.1:{port}/page/")
    phone.sees("Ready")
    served.deskhand("settings", "other-devices", "no")
    phone.sees("I cannot reach Deskhand")


def test_a_file_is_sent_approved_and_pointed_at(served, viewer, studio, device, tmp_path):
    invoice(first := tmp_path / "first.pdf")
    with served.lesson(viewer, "book", f"Book {first}", opens=f"chromium --app={studio.address}/post"):
        wait_for(lambda: served.titles() == ["New post"], "the page")
        viewer.settle()
        viewer.click(*FIELD)
        viewer.type("K-20417")
        viewer.settle(0.8)
        viewer.click(*SEND)
    device.pair(served)
    page = device.page

    page.get_by_role("button", name="Book file").click()
    page.get_by_label("File").set_input_files(
        pdf(tmp_path / "a.pdf", [(50, 50, "Wexford Timber", 14), (50, 140, "Our ref: W-88")])
    )
    device.press("Run")
    device.sees("is not like the files that I was shown")
    device.press("Show me its values")
    picture = page.get_by_role("dialog").get_by_role("img")
    wait_for(lambda: picture.evaluate("picture => picture.naturalWidth"), "the picture")
    zoom = picture.bounding_box()["width"] / 595
    picture.click(position={"x": 102 * zoom, "y": 136 * zoom})
    expect(page.get_by_label("Headline")).to_have_value("W-88")
    assert not device.is_too_wide()
    device.press("Use these values")
    device.sees("A question")
    expect(page.locator(".attention img")).to_be_visible()
    device.press("Yes")
    expect(page.locator(".result")).to_contain_text("Done")
    assert studio.posts[1:] == [{"headline": "W-88"}]
