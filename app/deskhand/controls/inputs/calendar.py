"""Picks a date in a calendar, whichever month the calendar opens at."""

import datetime
import itertools
import re

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.controls.inputs.choice import by_its_label
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, WorkedControl
from deskhand.locate.outcome import Found
from deskhand.screen.contents.calendar_page import CalendarPage, holds_a_date, marks_at_ends, pages_in
from deskhand.screen.contents.displayed import frame_of, name_of, read_in, told_in
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, TextLocator, Traits
from deskhand.task.model.step_parts import gestures_of, recast, value_in
from deskhand.task.model.steps import Click, Clicking, Gesture, PickDate, Place, Step
from deskhand.task.risk import risk_of
from deskhand.task.text import dates
from deskhand.task.text.template import fill
from deskhand.task.wording import label_of
from deskhand_resources import vocabulary

MOST_TURNS = 150
# A date more than this many months away is typed first, if a field takes it, so that the calendar opens near it.
FAR = 24
YEAR = 12
# Anything in the header that is wider than this many day cells is a title, not an arrow.
WIDEST_ARROW = 1.6


class Calendar(Control):
    name, order, steps = "calendar", 10, (PickDate,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if not (click := last.click) or not (picked := _picked(last)):
            return None
        (page, day), scene = picked, last.scene
        area = scene.screen.to_screen(Box.around([page.grid, page.header]))
        within = list(itertools.takewhile(lambda one: _is_within(one, area, click.place), lesson.recent[-2::-1]))
        before = lesson.recent[-2 - len(within)] if len(lesson.recent) > len(within) + 1 else None
        opening: tuple[Gesture, ...] = ()
        field = None
        if before and isinstance(opener := before.last_input, Click) and not _has_calendar(before, area):
            within.append(before)
            opening = (by_its_label(lesson, opener, before.scene),)
            field = _field_with(lesson, day, before, scene.change.after)
        lesson.release(last, *within)
        hole = lesson.sentence.date_hole(day.isoformat(), label_of(field) if field else "")
        value = str(hole or day.isoformat())
        text = str(hole._replace(spelling=f"{hole.spelling.partition(':')[0]}:D")) if hole else str(day.day)
        traits = Traits(exact=click.target.traits.exact, region=click.target.traits.region)
        target = TextLocator(click.target.box, text, str(day.day), role=click.target.role, traits=traits)
        form = _form_in(scene.change.after, field.box, day) if field else ""
        step = recast(click, PickDate, target=target, value=value, opening=opening, shows=field, form=form)
        subject = WorkedControl(scene.change.after.window.id, field.box) if field else None
        same = (one for one in lesson.unsaved() if one.state == self.name and one.subject and subject)
        # Two days in one field are a range, if the sentence names both.
        earlier = next((one for one in same if one.subject == subject and "{" not in value_in(one.step)), None)
        return Interpretation(len(within) + 1, [step], subject, self.name, earlier)

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, PickDate)
        day, lead = _day_of(step, hands), step.opening
        opener = hands.find(lead[0].target, lead[0].place) if lead and isinstance(lead[0], Clicking) else None
        is_open = opener and any(_belongs(page, opener) for page in _pages(hands, step.place, thorough=False))
        for gesture, following in () if is_open else itertools.pairwise(gestures_of(step)):
            hands.do(gesture, then=following, checked=True)
        leafing = _Leafing(hands, step.place, opener)
        if abs(_months_to(day, leafing.page())) > FAR:
            leafing.type_in(day, step.shows, step.form, lead[0].place if lead else step.place)
        leafing.turn_to(day)

        def is_the_day(screen: Screen, element: Element) -> bool:
            pages = (page for page in pages_in(screen) if not _months_to(day, page))
            return any(page.cell(day.day).holds(element.box.centre) for page in pages)

        if step.commits or not step.shows:
            return hands.do(step, checked=True, admits=is_the_day)
        hands.click(lambda: leafing.spot_of(day), f"the day {day}")
        return ""

    def check(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, PickDate)
        day, where = _day_of(step, hands), step.shows
        if not where or not step.opening:
            return ""
        place = step.opening[0].place

        def is_shown() -> bool:
            """A field that was found by its placeholder cannot be found once filled, so its old box is used then."""
            found = hands.sees(where, place)
            boxes = [(found.screen, found.element.box)] if found else [(one, where.box) for one in hands.screens(place)]
            return any(_shows_date(screen, box, day) for screen, box in boxes)

        if not hands.until(is_shown, ANSWER_SECONDS):
            raise Stuck(
                f"I clicked {day}, but the field does not show that date. It may not be on offer. Please check."
            )
        return f"the field shows {day}"


class _Leafing:
    """Turns a calendar's pages. It learns what each arrow does by trying it, the likeliest first."""

    def __init__(self, hands: Hands, place: Place, opener: Found | None) -> None:
        self._hands, self._place, self._opener = hands, place, opener
        self._moves: dict[int, int] = {}  # how many months each arrow moves, by its index from the left

    def _own_pages(self) -> list[CalendarPage]:
        pages = _pages(self._hands, self._place)
        return [page for page in pages if self._opener and _belongs(page, self._opener)] or pages

    def page(self) -> CalendarPage:
        if not (pages := self._hands.until(self._own_pages)):
            raise Stuck("I could not find the calendar, or could not read its month.")
        return pages[0]

    def spot_of(self, day: datetime.date) -> Spot | None:
        pages = [page for page in self._own_pages() if not _months_to(day, page)]
        element = pages[0].element_of(day.day) if len(pages) == 1 else None
        return Spot(pages[0].screen, element) if element else None

    def type_in(self, day: datetime.date, field: Locator | None, form: str, field_place: Place) -> None:
        """Type the year into the calendar's year field, or else the date into the date field, in that field's form."""
        hands, page = self._hands, self.page()
        years = [one for one in page.screen.elements if one.role == "field" and page.header.holds(one.box.centre)]
        if years := [one for one in years if one.value == str(page.year)]:
            hands.click(
                lambda: Spot(now.screen, now.screen.by_handle[years[0].handle]) if (now := self.page()) else None,
                "the year",
            )
            hands.press(SELECT_ALL, self._place)
            hands.write(str(day.year), self._place)
            hands.press("tab", self._place)
        elif field and form and (found := hands.sees(field, field_place)) and State.FOCUSED in found.element.states:
            hands.press(SELECT_ALL, field_place)
            hands.write(dates.written(dates.Period(day, day), form), field_place)
        hands.settle()

    def turn_to(self, day: datetime.date) -> None:
        for _ in range(MOST_TURNS):
            page = self.page()
            if any(not _months_to(day, one) for one in self._own_pages()):
                return
            if (index := self._arrow_for(_months_to(day, page))) is None:
                raise Stuck(f"The calendar does not go to {dates.MONTHS[day.month - 1]} {day.year}.")
            self._try(index, page)
        raise Stuck(f"{day} is more than {MOST_TURNS} clicks away in this calendar. Teach the task by typing the date.")

    def _arrow_for(self, months: int) -> int | None:
        arrows = _arrows(self._own_pages())
        words = vocabulary("forwards" if months > 0 else "backwards")
        others = vocabulary("backwards" if months > 0 else "forwards")
        untried = [n for n, arrow in enumerate(arrows) if n not in self._moves and not others.search(name_of(arrow))]
        named = [n for n in untried if words.search(name_of(arrows[n]))]
        helpful = [n for n, move in self._moves.items() if abs(months - move) < abs(months) and n < len(arrows)]
        best = min(helpful, key=lambda n: abs(months - self._moves[n]), default=None)
        if best is not None and (abs(months) < YEAR or abs(self._moves[best]) >= YEAR or not named):
            return best

        def is_for_years(n: int) -> bool:
            return bool(vocabulary("years").search(name_of(arrows[n])))

        likeliest = sorted(named or untried, key=lambda n: (is_for_years(n) != (abs(months) >= YEAR), -n * months))
        return next(iter(likeliest), None)

    def _try(self, index: int, page: CalendarPage) -> None:
        def arrow() -> Spot | None:
            pages = self._own_pages()
            return Spot(pages[0].screen, arrows[index]) if index < len(arrows := _arrows(pages)) else None

        def turned() -> CalendarPage | None:
            return next((now for now in self._own_pages()[:1] if now.number != page.number), None)

        self._hands.click(arrow, "the calendar's arrow")
        now = self._hands.until(turned, ANSWER_SECONDS)
        self._moves[index] = now.number - page.number if now else 0


def _pages(hands: Hands, place: Place, thorough: bool = True) -> list[CalendarPage]:
    pages = [page for screen in hands.screens(place) for page in pages_in(screen, thorough)]
    return sorted(pages, key=lambda page: page.middle.x)


def _belongs(page: CalendarPage, opener: Found) -> bool:
    """Return whether the calendar was opened from this field, and not from another one."""
    whole = page.screen.to_screen(Box.around([page.grid, page.header]))
    field = opener.screen.to_screen((opener.element.control or opener.element).box)
    return whole.distance(field) <= page.step[1] and (
        not opener.screen.knows_states
        or bool((opener.element.control or opener.element).states & (State.FOCUSED | State.EXPANDED))
    )


def _arrows(pages: list[CalendarPage]) -> list[Element]:
    """Return the possible arrows, which are the small elements in line with the title, from left to right."""
    if not pages:
        return []
    page, header = pages[0], Box.around(one.header for one in pages)
    above_weekdays = header._replace(h=round(header.h - page.step[1] / 2))
    there = [one for one in page.screen.elements if one.visible.area and above_weekdays.holds(one.box.centre)]
    there = [one for one in there if not holds_a_date(one)]
    titles = [
        one for one in there if re.search(rf"(?<!\d){page.year}(?!\d)", one.value or (one.name if one.is_text else ""))
    ]
    line = max((one.box for one in titles), key=lambda box: box.cy, default=above_weekdays)
    small: list[Element] = []
    for one in (*there, *(mark for text in there for mark in marks_at_ends(page.screen, text))):
        is_solid = one.role in ("button", "link", "image") or one.is_text or (bool(one.handle) and not one.children)
        is_in_line = one.box.gap_y(line) < 0 or _says_its_way(one)
        is_small = one.box.w <= WIDEST_ARROW * page.step[0] and is_in_line and not one.nearest(INPUTS)
        if is_solid and is_small and _may_be_arrow(one) and not any(one.box.same_place(other.box) for other in small):
            small.append(one)
    return sorted(small, key=lambda one: one.box.x)


def _may_be_arrow(element: Element) -> bool:
    words = name_of(element) if element.handle else element.name  # the whole header may look like one button
    return (_says_its_way(element) or not re.search(r"\w{3}", words)) and risk_of(words, "button") != "commits"


def _says_its_way(element: Element) -> bool:
    return any(vocabulary(way).search(name_of(element)) for way in ("forwards", "backwards"))


def _picked(passage: Passage) -> tuple[CalendarPage, datetime.date] | None:
    scene = passage.scene
    words = scene.element.name.strip() if scene.element.is_text else ""
    words = words or " ".join(text.name for text in scene.element.texts()[:2])
    if not re.fullmatch(r"\W*\w{1,2}\W*", words) and not (scene.element.role == "image" and not scene.element.handle):
        return None
    for page in pages_in(scene.screen):
        if day := page.day_at(scene.point):
            return page, day
    return None


def _is_within(passage: Passage, area: Box, place: Place) -> bool:
    """Return whether the gesture only moved through the calendar, by its arrows or its lists of months and years."""
    scene, step = passage.scenes[0], passage.first_input
    if passage.state == Calendar.name or step.commits:
        return False
    if not isinstance(step, Clicking):
        return passage.subject is not None and area.overlaps(scene.screen.to_screen(passage.subject.box))
    is_there = area.holds(scene.screen.to_screen(Box.at(scene.point)).centre) or step.place.kind == "popup"
    return is_there and not _opens(passage, area) and (step.place.kind == place.kind or step.place.kind == "popup")


def _opens(passage: Passage, area: Box) -> bool:
    """Return whether the gesture opened the calendar. Its field may lie inside the area assumed for the header."""
    step = passage.first_input
    is_field = isinstance(step, Clicking) and (step.target.kind == "field" or not step.effect.lost_items)
    return is_field and step.place.kind != "popup" and not _has_calendar(passage, area)


def _has_calendar(passage: Passage, area: Box) -> bool:
    screen = passage.scenes[0].screen
    return any(screen.to_screen(page.grid).same_place(area) for page in pages_in(screen))


def _field_with(lesson: LessonView, day: datetime.date, opener: Passage, after: Screen) -> Locator | None:
    """Return the field that now shows the date."""
    before, click = opener.scenes[0].screen, opener.last_input
    assert isinstance(click, Clicking)
    if after.window.id != before.window.id:
        return None
    field = click.target
    if field.kind != "field":  # it is a button in the field, or beside it
        level = [one for one in before.elements if one.role in INPUTS and one.box.same_row(field.box)]
        nearest = min(level, key=lambda one: one.box.distance(field.box), default=None)
        field = lesson.click_at(before, nearest.box.centre).target if nearest else field
    return field if _shows_date(after, field.box, day) else None


def _form_in(screen: Screen, box: Box, day: datetime.date) -> str:
    """Return how the field writes dates. A day that could be a month's number does not show that."""
    forms = dates.forms_of(dates.Period(day, day))
    return next((forms[text][0] for text in told_in(screen, box) if text in forms and day.day > YEAR), "")


def _shows_date(screen: Screen, box: Box, day: datetime.date) -> bool:
    """Return whether the box shows the date, in any usual form that has the day and the month."""
    forms = dates.forms_of(dates.Period(day, day))
    texts = [text for text, ways in forms.items() if "D" in ways[0] and "M" in ways[0]]

    def is_in(shown: str) -> bool:
        return any(re.search(rf"(?<!\d){re.escape(text)}(?!\d)", shown, re.IGNORECASE) for text in texts)

    if any(map(is_in, told_in(screen, box))):
        return True
    seen = blurred(read_in(screen, Box.around([box, frame_of(screen, box)])))
    return any(blurred(text) in seen for text in texts)


def _day_of(step: Step, hands: Hands) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text := fill(value_in(step), hands.values))
    except ValueError as error:
        raise Stuck(f'I cannot read "{text}" as a date. Write it as 2026-03-04 or as 4 March 2026.') from error


def _months_to(day: datetime.date, page: CalendarPage) -> int:
    return YEAR * day.year + day.month - page.number
