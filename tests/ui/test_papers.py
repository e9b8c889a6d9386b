"""An invoice is taught, dropped, approved and pointed at in the real window."""

import contextlib

from support.apps.studio import FIELD, OTHER_FIELD, SEND
from support.display import wait_for
from support.office_papers import invoice, pdf
from support.service import Viewer
from support.window import Window

PAGE = "The page, with its values marked"


def test_a_file_is_reviewed_dropped_and_pointed_at(screen, served, studio, tmp_path):
    total = invoice(first := tmp_path / "first.pdf")
    served.client.request("POST", "/file", name="first.pdf", content=first.read_bytes())
    with contextlib.closing(Window(screen, served)) as window:
        said, opens = "Book the invoice first.pdf", f"chromium --app={studio.address}/post"
        first.unlink()
        with contextlib.closing(Viewer(served.client)) as viewer, served.lesson(viewer, "book", said, opens=opens):
            wait_for(lambda: served.titles() == ["New post"], "the page")
            for field, text in ((FIELD, "K-20417"), (OTHER_FIELD, total)):
                viewer.settle(0.8)
                viewer.click(*field)
                viewer.type(text)
            viewer.settle(0.8)
            viewer.click(*SEND)
        window.click("book")
        window.wait_for('is the amount after "Total"')
        window.click("Move it when done…")
        window.type("Booked/{headline}\n")
        window.wait_for("Then I move the file to Booked/{headline}.")
        assert not window.faults()
        window.press("Escape")

        total = invoice(later := tmp_path / "later.pdf", "K-31002", lines=[("Pine door", 7, 243.5)])
        window.drop(later, "book")
        window.click("Run")
        window.wait_for(f"Remark: {total}")
        window.click("Yes")
        wait_for((tmp_path / "Booked/K-31002.pdf").exists, "the file to be moved")
        assert studio.posts[1:] == [{"headline": "K-31002", "remark": total}]

        head = [(50, 50, "Wexford Timber", 14), (50, 100, "Invoice", 20), (50, 140, "Our ref: W-88")]
        window.drop(pdf(tmp_path / "other.pdf", [*head, (300, 200, "To pay"), (400, 200, "£75.10")]), "Your tasks")
        window.wait_for("What shall I do with other.pdf?")
        window.click("book")
        window.click("Run")
        window.wait_for("Show me its values")
        window.click("Show me its values")
        window.wait_for("Click on the headline, or write it.")
        window.type("W-88\t")
        window.wait_for("Click on the remark, or write it.")
        page = window.box(PAGE)
        screen.xdo("mousemove", page.x + 415 * page.w // 595, page.y + 196 * page.w // 595, "click", 1, "sleep", 1)
        window.click("Use these values")
        window.click("Yes")
        wait_for(lambda: studio.posts[2:], "the entry")
        assert studio.posts[2:] == [{"headline": "W-88", "remark": "75.10"}]

        wait_for(lambda: served.client.runs()[0]["status"] == "done", "the run's end")
        window.click("Files")
        window.click("Open first.pdf")
        wait_for(lambda: "first.pdf" in served.titles(), "the viewer")
