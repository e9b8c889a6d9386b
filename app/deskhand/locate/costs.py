"""The one table that ranks the ways to describe an element. The cheapest one that finds it again is kept."""

import enum
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from deskhand.task.model.locators import Locator, Scope


class Basis(enum.IntEnum):
    """What a locator goes by, with its cost. The more a change of data or layout can upset it, the more it costs."""

    # These follow the request, so they must come before anything that would always find the lesson's own record.
    ADDRESS = 0  # a cell that the sentence names, as in "C7"
    REQUESTED_NAME = 10  # words from the request
    PART_OF_RECORD = 20  # what follows a label within a phrase of the requested record
    COLUMN_OF_RECORD = 30
    NEXT_FREE_LINE = 40
    WORDING = 50  # the line around a value, in the requested record if there is one
    WORDING_BY_FIXED_WORDS = 60
    LABEL_IN_RECORD = 70
    PLACE_IN_RECORD = 80
    NAME_IN_RECORD = 90
    NAME_IN_RECORD_AND_COLUMN = 100
    NAME_IN_DIALOG = 110  # a dialog that names the requested record
    # These find the same element in every run.
    NAME = 200  # its own words, name, label or picture
    NAME_BY_FIXED_WORDS = 210
    COLUMN_OF_FIXED_ROW = 220
    LABEL = 230  # the words beside a value
    ID = 240
    ROLE = 250  # it is the only one of its kind
    ROLE_BY_FIXED_WORDS = 260
    # These break when the layout changes.
    ORDER_AMONG_TWINS = 300
    OFFSET_FROM_WORDS = 310
    LOOKS = 320  # only its containers, its size and its side


# An offer is made only when its turn comes, because making one reads the screen and claims slots of the sentence.
Offers = dict[Basis, Callable[[], Iterable[Locator]]]


def by_cost(offers: Offers) -> Iterator[Locator]:
    for basis in sorted(offers):
        yield from offers[basis]()


def within(locator: Locator, scopes: Iterable[Scope | None]) -> Iterator[Locator]:
    """Yield the locator with each of these scopes in turn."""
    return (replace(locator, scopes=(scope,)) for scope in scopes if scope)
