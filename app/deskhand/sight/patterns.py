"""Matches text from the screen against a template."""

import re

from deskhand.sight.reading import blurred
from deskhand.task import template
from deskhand.task.template import ANY_NUMBER, NUMBER, Hole, Values, words_of

_SAME_SHAPE = dict.fromkeys("Il|", "[Il|]") | dict.fromkeys("'‘’", "['‘’]") | dict.fromkeys('"“”', '["“”]')


def match_reading(pattern: str, values: Values, text: str) -> re.Match[str] | None:
    """A match of the whole text, with a group for each open hole."""
    expression = ""
    for part in template.parts(pattern):
        if isinstance(part, Hole):
            wild = f"({NUMBER})" if part.name == ANY_NUMBER else "(.+?)"
            expression += (wild if part.is_open else _literal(part.filled(values))) + r"\s*"
        else:
            # "1 item" and "2 items" are one sentence.
            expression += "".join(_literal(word.removesuffix("s")) + r"s?\s*" for word in part.split())
    return re.fullmatch(rf"\W*?{expression}\W*", text, re.IGNORECASE)


def _literal(text: str) -> str:
    return r"\s*".join(_SAME_SHAPE.get(c, re.escape(c)) for c in "".join(text.split()))


def share_shown(pattern: str, values: Values, text: str) -> float:
    """How much of a message's wording the text has, from 0 to 1; 0 if a slot's value is not in it.

    Messages also name what happens to be so in the lesson, so all their words cannot be asked for.
    """
    seen, wording = blurred(text), []
    for part in template.parts(pattern):
        if isinstance(part, str):
            wording += words_of(part)
        elif not part.is_open:
            if not _shows_value(part.filled(values), text):
                return 0.0
        elif part.name == ANY_NUMBER and not wording and not re.search(r"\d", text):
            return 0.0
    total = sum(map(len, wording))
    return sum(len(word) for word in wording if blurred(word) in seen) / total if total else 1.0


def _shows_value(value: str, text: str) -> bool:
    """Only its Latin stretches must show: the font may lack the others, or the recogniser may."""
    seen = re.sub(r"[\W_]", "", blurred(text))
    stretches = re.sub(r"[\W_]", "", blurred(value))
    wanted = re.findall(r"[a-z0-9]+", stretches)
    cut_off = bool(re.search(r"…|\.\.", text)) and stretches[:4] in seen
    return cut_off or all(stretch in seen for stretch in wanted)


def is_all_of(seen: str, typed: str) -> bool:
    """Whether a phrase holds the typed text and nothing more, but for an icon or a caret that reads as a letter."""
    lead, found, trail = blurred(seen).partition(blurred(typed))
    return bool(found) and len(re.findall(r"[a-z0-9]", lead)) <= 1 and re.sub(r"[^a-z0-9]", "", trail) in ("", "l", "j")


def same_title(pattern: str, values: Values, title: str) -> bool:
    """Titles come from the system and are exact, so only their numbers are left open."""
    return template.open_numbers(template.escape(title)) == template.open_numbers(
        template.escape(template.fill(pattern, values, open_as="0"))
    )
