"""Works out what a step brought about, so that a run knows what to wait for."""

import re

from msgspec.structs import replace

from deskhand.sight.layout import Item
from deskhand.sight.patterns import share_shown
from deskhand.sight.scene import Scene
from deskhand.sight.signs import LONGEST_MESSAGE, complaints
from deskhand.sight.stage import Stage
from deskhand.task import template
from deskhand.task.geometry import Box
from deskhand.task.model import Effect, Mark
from deskhand.teaching.anchors import text_mark
from deskhand.teaching.sentence import Sentence

SIGNS = 3
READINGS_FOR_SIGNS = 6
# More new phrases and icons than this are another page, and not what a banner had covered.
MOST_UNCOVERED = 25


def effect_of(stage: Stage, sentence: Sentence, popup_matters: bool, seconds: float) -> Effect:
    """Templates are filled in by `generalised`, once all slots are known."""
    before, after = stage.before, stage.after
    kinds = [window.kind for window in stage.opened if window.kind != "popup" or popup_matters]
    new = stage.new
    effect = Effect(
        opens=min(kinds, key=lambda kind: kind == "popup", default=None),
        closes=stage.closed,
        title=after.window.title if after.window.title != before.window.title or (stage.opened and kinds) else "",
        repaints=bool(stage.changes),
        seconds=round(seconds, 2),
    )
    if effect.opens == "popup":
        return replace(effect, title="", repaints=False)
    signs, usual = _signs(after, new, sentence), tuple(complaints(after, new))
    if stage.closed:  # most of what appears was only hidden behind the window
        said = tuple(sign for sign in signs if template.slots_in(sentence.generalise(sign.shown)))
        return replace(effect, signs=said, usual_complaints=usual, repaints=False)
    lost = len(stage.lost) if before.box == after.box else 0
    return replace(effect, signs=signs, new_items=len(new), lost_items=lost, usual_complaints=usual)


def cue_of(scene: Scene, clicked: Box, stage: Stage) -> Mark | None:
    """The chief words of what went away with the clicked button, where nothing else happened."""
    if stage.closed:
        gone = scene.phrases if scene.window.kind == "dialog" else []
    elif stage.before.window == stage.after.window and any(item.box.same_place(clicked) for item in stage.lost):
        gone = [item for item in stage.lost if not item.is_icon] if len(stage.new) <= MOST_UNCOVERED else []
    else:
        gone = []
    near = [item.box for item in gone if item.box.gap_y(clicked) <= 10 * scene.text_height]
    wordy = [box for box in near if 4 <= box.w / box.h <= LONGEST_MESSAGE and not box.same_place(clicked)]
    if stage.opened or not wordy or not scene.read(box := max(wordy, key=lambda box: box.w)).is_text:
        return None
    return replace(mark := text_mark(scene, box), text=template.open_numbers(template.escape(mark.shown)))


def echo_of(stage: Stage, typed: str) -> Item | None:
    """The phrase in which typed text showed."""
    new = [item for item in stage.new if not item.is_icon]
    if not typed.strip() or len(new) > 2 * READINGS_FOR_SIGNS:
        return None
    readings = stage.after.read_all([item.box for item in new[:READINGS_FOR_SIGNS]])
    shown = (
        item for item, reading in zip(new, readings, strict=False) if share_shown("{v}", {"v": typed}, reading.text)
    )
    return next(shown, None)


def generalised(effect: Effect, sentence: Sentence) -> Effect:
    def opened(text: str) -> str:
        return template.open_numbers(sentence.generalise(text))

    signs = sorted((replace(sign, text=opened(sign.shown)) for sign in effect.signs), key=_rank)
    return replace(effect, title=opened(effect.title), signs=tuple(signs))


def _rank(sign: Mark) -> int:
    wording = template.words_of(template.wording_of(sign.text))
    return (0 if wording else 1) if template.slots_in(sign.text) else 2


def _signs(scene: Scene, new: list[Item], sentence: Sentence) -> tuple[Mark, ...]:
    phrases = [item for item in new if not item.is_icon and 1.2 <= item.box.w / item.box.h <= LONGEST_MESSAGE]
    lasting = [item for item in phrases if not _is_data(scene, item, phrases)]
    # Messages are sentences, and stand near the top.
    lasting.sort(key=lambda item: (-min(item.box.w // (4 * item.box.h), 4), item.box.y))
    boxes = [item.box for item in lasting[:READINGS_FOR_SIGNS]]
    marks = [
        text_mark(scene, box)
        for box, reading in zip(boxes, scene.read_all(boxes), strict=True)
        if reading.is_text and re.search(r"[^\W\d_]{3}", reading.text)
    ]
    ranked = sorted(marks, key=lambda mark: _rank(replace(mark, text=sentence.generalise(mark.shown))))
    return tuple(ranked[:SIGNS])


def _is_data(scene: Scene, item: Item, new: list[Item]) -> bool:
    """Rows of a list, lines of a paragraph and the contents of fields will be others next time."""
    box, em = item.box, scene.text_height
    column = [other.box for other in new if abs(other.box.x - box.x) <= 2 or abs(other.box.right - box.right) <= 1]
    stacked = [other for other in column if abs(other.cy - box.cy) <= 7 * em and abs(other.h - box.h) <= 0.4 * em]
    control = scene.control_around(box)
    in_field = bool(
        control and control.w < 0.6 * scene.box.w and box.x - control.x < em < control.right - box.right - em
    )
    return in_field or (len(stacked) >= 3 and len(column) >= 4)
