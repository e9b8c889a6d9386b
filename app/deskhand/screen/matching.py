"""Whether a text on the screen is a wanted one. Text matches whole: "Delete all" is not "Delete"."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator

from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.text import template
from deskhand.task.text.template import ANY_NUMBER, ANY_TEXT, NUMBER, Hole, Values

# Icon fonts draw with private characters, and some marks have no width.
_UNSEEN = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffc\xad]")
_SAME_SHAPE = dict.fromkeys("Il|", "[Il|]") | dict.fromkeys("'‘’", "['‘’]") | dict.fromkeys('"“”', '["“”]')
_SAME_SHAPE |= dict.fromkeys("-–—−", "[-–—−]")
_CJK = 0x2E80  # the font may lack all from here on
_MARKS = str.maketrans("‘’“”–—−", "''\"\"---")
# Characters of the screen's text that a message or a trace repeats.
LONGEST_QUOTE = 80
SHORTEST_STEM = 3
REMEMBERED_TEXTS = 20_000


def tidy(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())


@functools.lru_cache(REMEMBERED_TEXTS)
def bare(text: str, is_value: bool) -> str:
    """Without the ornaments that cannot change its meaning. A value has fewer: "-5" is not "5", nor "Ana…" "Ana"."""
    text = unicodedata.normalize("NFKC", tidy(text)).translate(_MARKS)
    ornaments = r"^(?:[^\w\s] |[\"'(#])|(?: [^\w\s]|[:,;*\"')]|(?<!\.)\.)$" if is_value else r"^[^\w(]+|[\s:.*…>›»▾▼]+$"
    return re.sub(ornaments, "", text) or text


def is_same(seen: str, wanted: str, is_value: bool) -> bool:
    return bare(seen, is_value).casefold() == bare(wanted, is_value).casefold()


def places_in(seen: str, wanted: str) -> Iterator[tuple[int, int]]:
    """Where a name stands in a longer text, and is not the start or the end of a longer name."""
    for found in re.finditer(rf"(?<!\w)(?<!\w[-.,/@_']){_literal(wanted)}(?!\w|[-.,/@_']\w|…|\.\.)", seen, re.I):
        before, after = re.search(r"(\w+) $", seen[: found.start()]), re.match(r" (\w+)", seen[found.end() :])
        words = [neighbour[1] for neighbour in (before, after) if neighbour]
        if not any(wanted[:1].islower() or not word[0].islower() for word in words):
            yield found.span()


def match_pattern(pattern: str, values: Values, seen: str) -> re.Match[str] | None:
    """A match of the whole text, with a group for each open hole."""
    expression, parts = "", list(template.parts(pattern))
    is_open = [isinstance(part, Hole) and part.name == ANY_TEXT for part in parts]
    for index, part in enumerate(parts):
        if not isinstance(part, Hole):  # "1 item" and "2 items" are one sentence
            expression += "".join(_literal(word.removesuffix("s")) + r"s?\s*" for word in part.split())
        elif part.is_open:
            expression += (
                rf"(?<![\d])({NUMBER})(?!\d)\s*"
                if part.name == ANY_NUMBER
                else rf"(.{'*' if _touches_value(parts, index) else '+'}?)\s*"
            )
        else:
            # A value that touches any text is the start or the end of a word.
            start = "" if any(is_open[index - 1 : index]) else r"(?<!\w)"
            end = "" if any(is_open[index + 1 : index + 2]) else r"(?!\w)"
            expression += rf"{start}{_literal(part.filled(values))}{end}\s*"
    return re.fullmatch(rf"\W*?{expression}\W*", tidy(seen), re.IGNORECASE)


def _touches_value(parts: list[str | Hole], index: int) -> bool:
    return index > 0 and isinstance(parts[index - 1], Hole)


def _literal(text: str) -> str:
    return r"\s*".join(_SAME_SHAPE.get(c, re.escape(c)) for c in "".join(text.split()))


def says(pattern: str, values: Values, seen: str, legible: Callable[[str], bool] | None = None) -> bool:
    """Whether a message is the taught one, word for word, with this run's values in it.

    Look-alike letters count as the same, as either side may have been read off pixels. `legible` is given where
    `seen` was. Whatever stands in the place of a character that cannot be read will then do.
    """

    def letters(text: str) -> str:
        kept = (c for c in unicodedata.normalize("NFKC", text) if c.isalnum())
        return "".join(blurred(c) if legible is None or (legible(c) and ord(c) < _CJK) else "?" for c in kept)

    def spelt(text: str) -> str:
        return re.sub(r"(?:\\\?)+", ".*", re.escape(letters(text)))

    # An open hole begins and ends with a word, which the mark between the words of `text` shows.
    expression, text = "", "¦" + "".join(f"{letters(word)}¦" for word in re.findall(r"[^\W_]+", tidy(seen)))
    for part in template.parts(pattern):
        if isinstance(part, Hole) and part.is_open:
            expression += r"(?<=¦)(?:[\dl]+[kmb]?¦)+" if part.name == ANY_NUMBER else r"(?<=¦)(?:[^¦]+¦)*"
        else:
            words = [
                spelt(word) for word in re.findall(r"[^\W_]+", part if isinstance(part, str) else part.filled(values))
            ]
            plural = "(?:s¦?)?" if isinstance(part, str) else ""
            for word in words:
                stem = word.removesuffix("s") if plural and len(word) > SHORTEST_STEM else word
                expression += "".join(f"{unit}¦?" for unit in re.findall(r"\.\*|\\?.", stem)) + plural
    return bool(re.fullmatch(f"¦{expression}", text))


def same_title(pattern: str, values: Values, title: str) -> bool:
    """Titles come from the system and are exact, so only their numbers are left open."""
    return template.open_numbers(template.escape(title)) == template.open_numbers(
        template.escape(template.fill(pattern, values, open_as="0"))
    )
