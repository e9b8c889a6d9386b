"""A locator finds one element, or says that there is none or more than one."""

import pytest

from deskhand.locate.costs import Basis, by_cost
from deskhand.locate.outcome import Ambiguous, Found, Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.screens import screen_of
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import FieldLocator, Scope, TextLocator
from support.fakes.fake_desktop import FakeDesktop
from support.fakes.paper import Paper, Part, box, button, entry, text

ANYWHERE = Box(0, 0, 40, 18)
SENSES = pytest.mark.parametrize("accessible", [True, False], ids=["tree", "pixels"])


def look_for(locator, parts, accessible=True, **values):
    frame = FakeDesktop(Paper(lambda app: parts), accessible).described()
    return resolve(locator, screen_of(frame, frame.active), values, SearchHints())


def table(*names):
    def row(name, y):
        return box("row", (20, y, 500, 36), text(name, 30, y + 9), button("Delete", 400, y + 9))

    return [box("table", (20, 60, 500, 36 * len(names)), *(row(name, 60 + 36 * n) for n, name in enumerate(names)))]


DELETE = TextLocator(
    ANYWHERE, "Delete", role="button", scopes=(Scope("in", TextLocator(ANYWHERE, "{name}"), height=2),)
)


def test_a_button_is_found_in_the_row_of_the_whole_name():
    found = look_for(DELETE, table("Butter 130", "Butter 13", "Salt"), name="Butter 13")
    assert isinstance(found, Found) and 96 < found.element.box.cy < 132


@pytest.mark.parametrize(
    ("names", "outcome"), [(("Butter 130", "Salt"), Missing), (("Butter 13", "Salt", "Butter 13"), Ambiguous)]
)
def test_a_longer_name_is_no_match_and_a_namesake_is_no_choice(names, outcome):
    assert isinstance(look_for(DELETE, table(*names), name="Butter 13"), outcome)


@SENSES
@pytest.mark.parametrize(
    ("taught", "shown"), [("Inbox", "Inbox (5)"), ("Inbox (3)", "Inbox"), ("Inbox (3)", "Inbox (12)")]
)
def test_a_label_may_gain_or_lose_its_count(taught, shown, accessible):
    parts = [text(shown, 20, 100), text("Drafts", 20, 130), text("Sent", 20, 160)]
    found = look_for(TextLocator(Box(20, 100, 40, 18), "Inbox", taught), parts, accessible)
    assert isinstance(found, Found) and 100 < found.element.box.cy < 118


def test_a_requested_name_with_a_number_in_brackets_is_another_name():
    assert isinstance(look_for(TextLocator(ANYWHERE, "{name}"), [text("Offer (2)", 20, 100)], name="Offer"), Missing)


def test_a_nameless_field_on_a_tabs_page_is_found_by_its_label():
    page = box(
        "group",
        (10, 80, 600, 200),
        text("Title", 20, 100),
        entry("", 110, 100),
        text("Place", 20, 140),
        entry("", 110, 140),
    )
    found = look_for(
        FieldLocator(Box(110, 95, 260, 28), "Place", role="field"),
        [Part("tab", Box(10, 50, 60, 24), "General", [page])],
    )
    assert isinstance(found, Found) and found.element.box.y == 135


@pytest.mark.parametrize(("count", "outcome"), [(2, Found), (3, Ambiguous)])
def test_the_order_among_twins_holds_only_while_their_number_does(count, outcome):
    twins = [text("Edit", 20, 100 + 60 * n, "link") for n in range(count)]
    assert isinstance(look_for(TextLocator(ANYWHERE, "Edit", role="link", among=(1, 2)), twins), outcome)


def test_a_dearer_offer_is_not_made_until_the_cheaper_ones_have_failed():
    made = []

    def offer(basis):
        return lambda: made.append(basis) or [basis]

    offers = by_cost({basis: offer(basis) for basis in (Basis.LOOKS, Basis.NAME_IN_RECORD, Basis.NAME)})
    assert (next(offers), made) == (Basis.NAME_IN_RECORD, [Basis.NAME_IN_RECORD])
    assert list(offers) == [Basis.NAME, Basis.LOOKS]
