"""Says how an element is built: its role, its id and its containers. They tell it from others with the same words."""

from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.change import differs
from deskhand.screen.relations import neighbour_of
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role
from deskhand.task.model.locators import Traits

TRAIL_LENGTH = 6
# Pixels find other borders in another look, so their trail counts for this share only.
PIXEL_TRAIL = 0.3
LONGEST_NEIGHBOUR = 60  # characters


def traits_of(screen: Screen, earlier: Screen | None, element: Element) -> Traits:
    """`earlier` is the window before the last step."""
    neighbour, region = neighbour_of(screen, element), element.region
    return Traits(
        exact=screen.is_exact,
        region=region.role if region else None,
        trail=trail_of(element),
        id=id_of(element),
        neighbour=tidy(neighbour.name)[:LONGEST_NEIGHBOUR] if neighbour else "",
        fresh=is_fresh(screen, earlier, element),
    )


def worth_of_trail(screen: Screen, traits: Traits) -> float:
    """Return how much it says, from 0 to 1, that an element has the containers of the lesson."""
    return screen.measures_like(traits) * (1 if screen.is_exact else PIXEL_TRAIL)


def is_fresh(screen: Screen, earlier: Screen | None, element: Element) -> bool:
    """Whether it has come since."""
    if earlier and earlier.is_exact and element.handle and earlier.window.id == screen.window.id:
        return element.handle not in earlier.by_handle
    return bool(earlier and element.visible.area and differs(earlier.canvas, screen.canvas, element.visible))


def role_of(element: Element) -> Role:
    """What a click on it would go to. A link or a tab counts as harmless, so one that is only seen must not count."""
    own = element.control or element
    if own.role in ("link", "tab", "option") and not own.handle and own.likelihoods:
        return "button" if own.has_border else "text"
    return own.role


def id_of(element: Element) -> str:
    """One with a number in it is made up afresh for each page, or for each row."""
    own = (element.control or element).id
    if not own and element.is_text and element.parent and element.parent.children == [element]:
        own = element.parent.id if element.parent.role == "group" else ""
    return "" if any(map(str.isdigit, own)) else own


def trail_of(element: Element) -> tuple[str, ...]:
    kinds = (
        f"{one.role} {one.style}".strip()
        for one in element.lineage()
        if one.role not in ("text", "section") or one.style
    )
    return tuple(kinds)[:TRAIL_LENGTH]


def build_of(trail: tuple[str, ...]) -> list[str]:
    """Without classes, as they also tell odd rows from even ones."""
    return [kind.partition(".")[0] for kind in trail]


def are_peers(first: Element, second: Element) -> bool:
    """Whether they are two of a kind."""
    ours, theirs = first.record, second.record
    in_one_list = bool(ours and theirs and ours is not theirs and ours.parent is theirs.parent)
    return in_one_list or (build_of(trail_of(first)) == build_of(trail_of(second)) and not (ours and ours is theirs))
