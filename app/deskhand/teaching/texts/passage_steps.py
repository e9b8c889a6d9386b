"""Makes one step of each passage that a lesson changed. Whatever only took the caret there leaves no step."""

from collections.abc import Collection, Sequence

from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import FillPassage, Step
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.texts.passage_locators import PassageDescriber
from deskhand.teaching.texts.text_changes import Rewrite, rewrites_in, went_into
from deskhand.teaching.texts.text_log import Bout, TextLog, Texts, Touch


def with_passage_steps(
    steps: Sequence[Step], log: TextLog, sentence: Sentence, dropped: Collection[int]
) -> tuple[list[Step], set[int]]:
    """Return the new steps, and the ids of the gestures that they replace. Unexplained editing stays."""
    steps, replaced = list(steps), set[int]()
    for bout in log.bouts():
        last = max(touch.step.id for touch in bout.touches if touch.edits)
        ids = set(range(bout.touches[0].step.id, last + 1))
        own = [step for step in steps if step.id in ids]
        earlier = [
            one.typed
            for one in log.touches
            if one.step.id < min(ids) and one.step.id not in replaced and one.is_in_the_text
        ]
        if not own or not ids.isdisjoint(dropped) or not (change := _change_of(bout, log, sentence, earlier)):
            continue
        # The gestures may have named the slots, as a search bar does with "Find".
        theirs = _slots(own) - _slots([step for step in steps if step.id not in ids])
        sentence.release(theirs)
        if entries := _entries(bout, *change, sentence):
            steps[steps.index(own[0]) : steps.index(own[-1]) + 1] = entries
            replaced |= ids
        else:
            sentence.keep_only(_slots(steps) - theirs)
            sentence.take_back(theirs)
    return steps, replaced


def _slots(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in slots_of(step)}


def _change_of(
    bout: Bout, log: TextLog, sentence: Sentence, typed_earlier: Sequence[str]
) -> tuple[list[str], list[Rewrite]] | None:
    """Return the lines as they were, and their rewrites, if those account for all that the bout typed."""
    said = [sentence[span] for span in sentence.runs if sentence.is_particular(span)]
    meant = [*(touch.typed for touch in bout.typings), *said]
    for before, after in log.states_of(bout):
        lines = _lines_of(before, before)
        rewrites = rewrites_in(lines, _lines_of(after, before), meant) or []
        if all(any(went_into(touch.typed, one) for one in rewrites) for touch in bout.typings):
            only_mends = any(typed and typed in lines[one.line] for typed in typed_earlier for one in rewrites)
            only_adds = all(_is_at_an_end(one, before, log.areas) for one in rewrites)
            return None if only_mends or only_adds else (lines, rewrites)
    return None


def _lines_of(texts: Texts, order: Texts) -> list[str]:
    return [line for handle in order for line in texts[handle].split("\n")]


def _is_at_an_end(rewrite: Rewrite, texts: Texts, areas: Collection[str]) -> bool:
    """Return whether the rewrite fills a whole text, or adds to its start or its end. Neither needs a passage."""
    owners = [handle if handle in areas else "" for handle, text in texts.items() for _ in text.split("\n")]
    lines = _lines_of(texts, texts)
    own, line = [n for n, owner in enumerate(owners) if owner == owners[rewrite.line]], lines[rewrite.line]
    lead = "".join(lines[n] for n in own if n < rewrite.line) + line[: rewrite.was.start]
    trail = line[rewrite.was.end :] + "".join(lines[n] for n in own if n > rewrite.line)
    if rewrite.was.start < rewrite.was.end:
        return not (lead + trail).strip()
    return not (lead.strip() and trail.strip()) and not lead.rstrip().endswith(":")


def _entries(bout: Bout, lines: list[str], rewrites: list[Rewrite], sentence: Sentence) -> list[Step]:
    """The steps keep the lesson's order, so that the caret ends where the next step expects it."""

    def typing_of(rewrite: Rewrite) -> Touch:
        typings = [touch for touch in bout.typings if went_into(touch.typed, rewrite)]
        twins = [one for one in rewrites if one.new == rewrite.new]
        return typings[twins.index(rewrite)] if len(typings) == len(twins) else (typings or bout.typings)[-1]

    ordered = sorted(rewrites, key=lambda one: typing_of(one).step.id)
    describer, entries = PassageDescriber(lines, ordered, sentence), list[Step]()
    texts = {rewrite: sentence.typed(rewrite.new, describer.label(rewrite)) for rewrite in ordered}
    for rewrite, text in texts.items():
        if not (passage := describer.locator(rewrite)):
            return []
        describer.note_done(rewrite, text)
        typing = typing_of(rewrite).step
        entries.append(FillPassage(id=typing.id, place=typing.place, text=text, passage=passage))
    return entries
