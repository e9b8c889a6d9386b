"""Interprets a lesson's gestures as what the user meant by them, one by one while the lesson goes on."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping

from msgspec.structs import replace

from deskhand.controls.control import kinds
from deskhand.controls.lesson_view import Interpretation, Passage, Scene
from deskhand.screen.screen import Screen
from deskhand.screen.transition import ScreenOf
from deskhand.task import step_risk, tree
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Point
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, opening_of, slots_of
from deskhand.task.model.steps import Click, Keying, Opened, Place, Pointed, Read, Step, Tick, Typing, Unfold
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.sound_locators import Context, first_sound, place_of
from deskhand.teaching.locators.value_locators import ValueDescriber, value_at
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps import slips

# Few passages keep their scenes, because each holds two screens of about 10 MB.
MOST_RECENT = 12
# Clicks within this many pixels of each other are on the same arrow.
SAME_SPOT = 14


class StepRecogniser:
    """Lets each kind of control interpret each new gesture. This class is the `LessonView` that the controls see."""

    def __init__(self, sentence: Sentence, screen_of: ScreenOf, on_doubt: Callable[[str], None]) -> None:
        self.sentence, self._screen_of, self.doubt = sentence, screen_of, on_doubt
        self.passages: list[Passage] = []
        self.detours: list[list[Step]] = []  # they left no steps, but the user may have read a value there

    def add(self, scene: Scene) -> None:
        self.passages.append(new := Passage([scene.step], [scene.step.id], [scene]))
        for kind in kinds().values():
            if self.passages and self.passages[-1].ids[-1] == scene.step.id and (reading := kind.recognise(self)):
                self._take(reading)
        if self.passages[-1:] == [new]:
            self._join_repeat(new)
        if self.recent and self.recent[-1].ids[-1] == scene.step.id:
            found = slips.among(self.recent, self.sentence)
            self.detours += [[step for slip in found for step in slip.steps]] if len(found) > 1 else []
            for slip in found:
                self.passages.remove(slip)
        for old in self.passages[:-MOST_RECENT]:
            old.scenes = []
        self.sentence.keep_only(self.slots)

    def add_whole(self, steps: list[Step]) -> None:
        """Add the steps of another task, which need no interpreting."""
        for old in self.passages:
            old.scenes = []
        self.passages += [Passage([step], [step.id], []) for step in steps]

    def _take(self, reading: Interpretation) -> None:
        taken = self.passages[len(self.passages) - reading.count :]
        del self.passages[len(self.passages) - reading.count :]
        ids, scenes = [n for one in taken for n in one.ids], [taken[0].scenes[0], taken[-1].scene]
        names = self.sentence.take_back(self._needed(reading.steps))
        new = Passage(
            list(tree.renamed(tuple(reading.steps), names)),
            ids,
            scenes,
            reading.subject,
            reading.state,
            reading.is_idle,
        )
        self.passages = [one for one in self.passages if one not in reading.drops]
        if earlier := reading.corrects:
            # Tab moves on from where the focus really is. So a correction stays last if the user went back to the
            # control and keys follow.
            stays = not scenes[-1].keys_follow or not isinstance(scenes[-1].step, Pointed)
            index = self.passages.index(earlier)
            del self.passages[index]
            new.ids, new.scenes = [*earlier.ids, *ids], earlier.scenes and [earlier.scenes[0], scenes[-1]]
            self.passages.insert(index if stays else len(self.passages), new)
        elif reading.steps:
            self.passages.append(new)

    def _join_repeat(self, new: Passage) -> None:
        """Join repeated clicks, so that many clicks on a calendar's arrow do not push its opening out of `recent`."""
        before = self.recent[-2] if len(self.recent) > 1 else None
        if before and before.click and new.click and not before.state and before.click.target.kind != "field":
            is_same = (before.click.target.text, before.click.target.name) == (
                new.click.target.text,
                new.click.target.name,
            )
            if (
                is_same
                and math.dist(before.scene.point, new.scene.point) <= SAME_SPOT
                and not slips.returns(before, new)
            ):
                before.steps, before.ids = [*before.steps, new.step], [*before.ids, *new.ids]
                before.scenes = [before.scenes[0], new.scene]
                self.passages.pop()

    def steps(self, dropped: Collection[int] = (), notes: Mapping[int, str] | None = None) -> list[Step]:
        """Return the steps without the gestures that the user took back. A reading that another step needs is kept."""
        kept: list[Step] = []
        for passage in reversed(self.passages):
            if passage.is_idle and not (kept and not isinstance(gestures_of(kept[-1])[0], Pointed)):
                continue
            steps = [one for step in passage.steps for one in _without(step, dropped, self._needed(kept))]
            if steps and (said := [notes[number] for number in passage.ids if notes and number in notes]):
                steps[-1] = replace(steps[-1], note=" ".join(said))
            kept += reversed(steps)
        self.sentence.keep_only(self._needed(kept))
        return kept[::-1]

    @staticmethod
    def _needed(steps: list[Step]) -> set[str]:
        return {name for step in steps for name in slots_of(step)}

    def _slots(self, passages: Collection[Passage]) -> set[str]:
        return self._needed([step for passage in passages for step in passage.steps])

    @property
    def slots(self) -> set[str]:
        return self._slots(self.passages)

    @property
    def recent(self) -> list[Passage]:
        forgotten = [index for index, passage in enumerate(self.passages) if not passage.scenes]
        return self.passages[max(forgotten, default=-1) + 1 :]

    def unsaved(self) -> list[Passage]:
        found = []
        for passage in self.passages[-2::-1]:
            if not (
                passage.is_idle or isinstance(passage.step, Typing) or all(map(_leaves_entries_open, passage.steps))
            ):
                break
            found.append(passage)
        return found

    def release(self, *passages: Passage) -> None:
        others = self._slots([one for one in self.passages if one not in passages])
        self.sentence.release(self._slots(passages) - others)

    def screens_of(self, frame: Frame, place: Place) -> list[Screen]:
        return [self._screen_of(frame, window) for window in frame.windows if window.app == place.app]

    def click_at(self, screen: Screen, point: Point, label: str = "", after: Screen | None = None) -> Click:
        context = Context(self.sentence, after=after, list_label=label)
        describer = Describer(screen, point, context)
        target = first_sound(describer.locators(), describer.screen, context)[0]
        return Click(id=0, place=place_of(screen), effect=Effect(), target=target)

    def value_at(self, screen: Screen, point: Point) -> Locator | None:
        context = Context(self.sentence)
        if not (found := value_at(screen, point)):
            return None
        describer = ValueDescriber(*found, point, context)
        target, is_sound = first_sound(describer.locators(whole=True), describer.screen, context)
        return target if is_sound else None


def _leaves_entries_open(step: Step) -> bool:
    """Return whether what was entered before this step can still be changed without a trace."""
    if isinstance(step, Keying):
        return step.chord in step_risk.MOVING_CHORDS - {"escape", "ctrl+c", "super+c"} or slips.was_refused(step)
    if isinstance(step, Tick) and slots_of(step):
        return False  # a search field may have been filled just to tick this record
    is_section = isinstance(step, Unfold)
    return is_section or slips.was_refused(step) or not (isinstance(step, Read) or step_risk.acts_on_entries(step))


def _without(step: Step, dropped: Collection[int], needed: set[str]) -> Iterator[Step]:
    lead = tuple(one for one in opening_of(step) if one.id not in dropped)
    if step.id not in dropped or (isinstance(step, Read) and step.name in needed):
        yield replace(step, opening=lead) if isinstance(step, Opened) else step
    else:
        yield from lead
