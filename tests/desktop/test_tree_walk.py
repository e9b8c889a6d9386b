from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.walk import read_whole


class RebuildingPage:
    """A bus with one page, which replaces its text each time that its children are listed, `rebuilds` times."""

    def __init__(self, rebuilds):
        self.rebuilds, self.text, self.listings = rebuilds, 0, 0

    def ask(self, calls):
        return [self._answer(call.to[1], call) for call in calls]

    def _answer(self, path, call):
        if path not in ("/page", f"/text{self.text}"):
            return None
        if call.member == "GetChildren":
            children, self.listings = [("app", f"/text{self.text}")], self.listings + 1
            self.text += self.text < self.rebuilds
            return children
        role = roles.WEB_PAGE if path == "/page" else roles.STATIC
        answers = {"GetRole": role, "GetState": [roles.SHOWING, 0], "GetExtents": (0, 0, 9, 9), "Get": path}
        return answers.get(call.member)


def texts_of(page):
    return [part.name for part in read_whole(page, {}, "Chromium", ("app", "/page")).children]


def test_a_page_that_was_rebuilt_during_the_reading_is_read_again():
    assert texts_of(RebuildingPage(1)) == ["/text1"]


def test_a_still_page_is_read_once_and_a_restless_one_twice():
    still, restless = RebuildingPage(0), RebuildingPage(99)
    assert (texts_of(still), texts_of(restless)) == (["/text0"], [])
    assert (still.listings, restless.listings) == (1, 2)
