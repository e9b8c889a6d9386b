"""Works out what a click was meant for, from what lies under it and from what the user did next."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from deskhand.screen.contents.running_text import word_near
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels.change import changed_boxes, differs
from deskhand.screen.pixels.layout import ink_and_paper
from deskhand.screen.pixels.resemblance import resemblance
from deskhand.screen.pointing.subject import SCRAP, entry_left_of, is_worded
from deskhand.screen.relations import SAME_HEIGHT, is_level, labels_of, line_height
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import Role, State
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import IconLocator

# A field that takes up this share of its window is the page of an editor.
EDITOR_SHARE = 0.3
# An icon has changed, as a check box does, if its resemblance to itself after the click is below this.
SAME_LOOK = 0.9
# A placeholder has less than this share of the contrast that its background allows.
PALE = 0.62
BORDER = 4  # pixels
MOST_READ, FIRST_LABELS = 6, 4
# These are widths as multiples of the height. A control narrower than ONE_ICON is a single icon, and a shape wider than
# SEVERAL_ICONS is a row of icons.
ONE_ICON, SEVERAL_ICONS = 3, 1.6
CAPTIONED_ICON = 2  # in lines of its caption
_TILES: frozenset[Role] = frozenset(("cell", "item", "row"))
_MAY_BE_A_FIELD = (*INPUTS, "button", "group", "item")


@dataclass(frozen=True, kw_only=True)
class Sequel:
    """What came after a click."""

    after: Screen | None = None  # the same window
    listing: Screen | None = None  # a list that the click opened, and that the next click goes to
    types_next: bool = False
    uses_caret: bool = False  # the next gesture works where this one leaves the caret


class Intent:
    def __init__(
        self,
        screen: Screen,
        element: Element,
        point: Point,
        sequel: Sequel,
        is_said: Callable[[Element], object],
        has_a_value: Callable[[str], object],
    ) -> None:
        """`is_said` tells whether the sentence names a text, and `has_a_value` whether it names a part of one."""
        self.screen, self.element, self.point, self._sequel = screen, element, point, sequel
        self._is_said, self._has_a_value = is_said, has_a_value

    def owner(self) -> Element | None:
        """Return the text or icon that the click was meant for, even if it hit the padding of a button or a row."""
        if self._caption:
            return self._caption
        element, here = self.element, Box.at(self.point)
        holder = element.control or (element.record if not (element.is_text or element.role == "image") else None)
        if holder and holder.is_record and self._sequel.types_next and not self.screen.is_exact:
            return None  # the supposed record is a field without a border
        if holder and holder.is_record and self._sequel.types_next and element.role == "cell":
            holder = element  # the text is for this cell, and not for another of its row
        if holder and holder.role in INPUTS and not element.is_text:
            holder = holder if holder.role == "dropdown" or not self.screen.is_exact else None
        texts = [text for text in holder.texts() if text.box.overlaps(holder.box)] if holder else []
        # In a list without rules, a longer entry on another line may be nearer than the one on the click's line.
        texts.sort(key=lambda text: (text.box.gap_y(here) > text.box.h / 2, text.box.distance(here)))
        texts = [text for text in texts[: None if self.screen.is_exact else MOST_READ] if is_worded(self.screen, text)]
        is_own_control = element.role == "image" and not self._decorates(element)
        if self._is_a_button_in_a_field() and not any(map(self._is_said, texts)):
            return element
        if texts and not is_own_control:
            chosen = next((text for text in texts if self._is_said(text)), None)
            # A menu's entry has its shortcut at its right.
            first = min(texts, key=lambda text: text.box.x) if holder and holder.role == "option" else texts[0]
            return element if element.is_text and self._is_said(element) else chosen or first
        if element.is_text or (element.role == "image" and min(element.box[2:]) > SCRAP):
            return element.control if self.screen.is_exact and element.control and not is_own_control else element
        return element.control if element.control and element.control.role not in INPUTS else self._entry_beside()

    def _is_a_button_in_a_field(self) -> bool:
        """An address bar or a search field has small buttons inside its border, which pixels may take for a letter."""
        element, holder = self.element, self.element.control
        if self.screen.is_exact or not holder or holder.role != "field" or holder is element:
            return False
        return element.box.w < SEVERAL_ICONS * element.box.h and not is_worded(self.screen, element)

    @cached_property
    def _caption(self) -> Element | None:
        """The name under a large icon, as a file manager shows it. A click on either means that file."""
        icon = self.element
        tile = icon.nearest(_TILES) if not (icon.is_text or icon.told_control or self._sequel.types_next) else None
        texts = tile.texts() if tile and icon is not tile else []
        if len(texts) != 1 or icon.box.h < CAPTIONED_ICON * line_height(texts[0]):
            return None
        words = texts[0].box
        is_under_it = icon.box.cy < words.y and abs(words.cx - icon.box.cx) < icon.box.w / 4
        return texts[0] if is_under_it and is_worded(self.screen, texts[0]) else None

    def _entry_beside(self) -> Element | None:
        """Return the list entry on the click's line. An entry spans its pane, though pixels show only its words."""
        pane = self.element
        if self.screen.is_exact or self._sequel.types_next or not (entry := entry_left_of(pane, self.point)):
            return None
        # Without a border, the list could just as well be a menu beside an empty page.
        return entry if pane.parent or self._is_said(entry) else None

    def _decorates(self, icon: Element) -> bool:
        """Return whether the icon belongs to its control's text.

        What pixels take for one control may be a whole bar.
        """
        if not icon.control or len(texts := icon.control.texts()) > 2:
            return False
        close = (text for text in texts if text.box.distance(icon.box) <= 2 * max(text.box.h, icon.box.h))
        return self.screen.is_exact or any(is_worded(self.screen, text) for text in close)

    def field(self) -> Element | None:
        """Return the field, if the click was meant for the field and not for what it holds."""
        element, sequel = self.element, self._sequel
        if self.screen.is_exact:
            control = element.control
            is_menu_title = (
                control and control.role == "dropdown" and element.is_text and not labels_of(self.screen, control)
            )
            return control if control and control.role in INPUTS and not (is_menu_title and not control.name) else None
        box = element if element.role not in ("text", "image") else element.surroundings
        if (
            not box
            or self._caption
            or box.role not in _MAY_BE_A_FIELD
            or any(one.texts() and one.children for one in box.children)
        ):
            return None
        texts = [text for text in box.texts() if text.name]
        # A panel with the labels of borderless fields in it is not a text area.
        if box.role == "item" or (box.role == "group" and (State.MULTILINE in box.states or len(texts) > 1)):
            return (
                box
                if sequel.types_next
                and not any(":" in text.name for text in texts[:FIRST_LABELS])
                and box.box.w < self.screen.box.w - 2 * BORDER
                else None
            )
        if not texts and box.role != "button":
            return box if sequel.types_next or sequel.listing or (box.role in INPUTS and element is box) else None
        if not texts:
            return None
        is_labelled = any(label.name.endswith(":") for label in labels_of(self.screen, box))
        if sequel.listing:
            is_offered = sequel.listing.find_text(texts[0].name, sequel.listing.root, False)
            return box if is_offered or is_labelled or box.role == "dropdown" else None
        # A text that fills its field is centred like a button's label, but starts closer to the edge.
        is_full = texts[0].box.x - box.box.x < texts[0].box.h and bool(labels_of(self.screen, box))
        is_field = (box.role in INPUTS or box.role == "group" or is_full) and (is_labelled or self._is_boxed(box))
        return box if sequel.types_next and is_field else None

    def _is_boxed(self, box: Element) -> bool:
        """Return whether the box still has its border after the click, unlike a highlighted menu entry."""
        after = self._sequel.after
        return after is None or any(
            surface.grown(BORDER).covers(box.box) and surface.h < 2 * box.box.h for surface in after.canvas.surfaces
        )

    def _unframed_page(self) -> Box | None:
        """An editor's page may have no border. Typing after a click on a drawn line shows that it is one."""
        line = self.element
        if not (line.lines and self._sequel.types_next) or line.record or line.control or line.name.endswith(":"):
            return None
        return None if self._has_a_value(line.name) else self.screen.canvas.enclosure(line.box) or self.screen.box

    def word(self) -> Element | None:
        """Return the word of an editor's page that the click selects, or puts the caret beside."""
        page = box.visible if (box := self.field()) else self._unframed_page()
        if not (page and self._sequel.uses_caret) or page.area <= EDITOR_SHARE * self.screen.box.area:
            return None
        return word_near(self.screen, self.point, page)

    def ink_of(self, element: Element) -> Box:
        """Return the box of the icon that was clicked. Icons that are close together look like one phrase."""
        here, canvas = Box.at(self.point), self.screen.canvas
        inside = [item for item in canvas.items if element.visible.grown(2).holds(item.box.centre)]
        if not (item := min(inside, key=lambda one: (one.box.distance(here), -one.box.area), default=None)):
            return element.visible
        if (self.screen.is_exact or element.role == "image") and element.box.w < ONE_ICON * element.box.h:
            return Box.around(one.box for one in inside).clipped(element.visible.grown(2))
        return (
            min(item.words, key=here.distance) if item.words and item.box.w > SEVERAL_ICONS * item.box.h else item.box
        )

    def whole_switch(self, ink: Box) -> Box:
        """A toggle's knob looks the same on both sides, so its picture must have all that the click changed."""
        after = self._sequel.after
        if self.screen.is_exact or not after or after.box != self.screen.box:
            return ink
        changed = [box for box in changed_boxes(self.screen.canvas.image, after.canvas.image) if box.overlaps(ink)]
        whole = Box.around([ink, *changed])
        is_a_track = whole.h <= ink.h + 2 * BORDER and SEVERAL_ICONS * ink.h < whole.w < ONE_ICON * ink.h
        return whole if is_a_track and ink.w < SEVERAL_ICONS * ink.h else ink

    def has_toggled(self, box: Box, own: IconLocator, after: Screen) -> bool:
        """Return whether the icon looks different after the click, while it and its neighbour stayed in place."""
        if own.role == "checkbox" and (self.screen.is_exact or differs(self.screen.canvas, after.canvas, box)):
            return True
        beside = [
            text.box for text in self.screen.pixels.texts if is_level(text.box, box) and not text.box.overlaps(box)
        ]
        stayed = [
            any(
                item.box.same_place(one) and abs(item.box.h - one.h) <= SAME_HEIGHT * one.h
                for item in after.canvas.items
            )
            for one in (box, *sorted(beside, key=box.distance)[:1])
        ]
        has_changed = own.picture is not None and resemblance(after.canvas, box, own.picture) < SAME_LOOK
        return not self.screen.is_exact and len(stayed) == 2 and all(stayed) and has_changed

    def role_of_field(self, field: Element) -> Role:
        """A drop-down list looks like any other field, and is known by the list that it opens."""
        if self._sequel.listing and not self.screen.is_exact:
            return "dropdown"
        return field.role if field.role in INPUTS else "field"

    def placeholder_of(self, field: Element) -> Element | None:
        """Return the pale words in an empty field, which stand in for its name."""
        hints = [] if self.screen.is_exact else field.texts()
        return hints[0] if len(hints) == 1 and _is_pale(self.screen, hints[0]) else None


def _is_pale(screen: Screen, text: Element) -> bool:
    """Return whether the text is as pale as a placeholder."""
    paper = ink_and_paper(screen.canvas.image, text.box)[1]
    return bool(text.name) and int(screen.canvas.ink(text.box).max()) < PALE * max(*paper, *(255 - paper), 1)
