"""Decides whether a text on the screen is the wanted one. Only whole texts match: "Delete all" is not "Delete"."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator

from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.formats.portability import page_title
from deskhand.task.text import template
from deskhand.task.text.template import ANY_NUMBER, ANY_TEXT, NUMBER, Hole, Values

# Icon fonts use private-use characters, and some other characters have no width.
_UNSEEN = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffc\xad]")
_SAME_SHAPE = dict.fromkeys("Il|", "[Il|]") | dict.fromkeys("'‘’", "['‘’]") | dict.fromkeys('"“”', '["“”]')
_SAME_SHAPE |= dict.fromkeys("-–—−", "[-–—−]")
_CJK = 0x2E80  # the font may lack every character from this code point on
_MARKS = str.maketrans("‘’“”–—−", "''\"\"---")
# A message or a trace quotes at most this many characters of the screen's text.
LONGEST_QUOTE = 80
SHORTEST_STEM = 3
REMEMBERED_TEXTS = 20_000
_NOT_IN_A_NUMBER = r"(?!(?<=\d)[.,]\d)"


def tidy(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())


@functools.lru_cache(REMEMBERED_TEXTS)
def bare(text: str, is_value: bool) -> str:
    """Strip the punctuation around a text that cannot change its meaning.

    Less is stripped from a value, because "-5" is not "5" and "Ana…" is not "Ana".
    """
    text = unicodedata.normalize("NFKC", tidy(text)).translate(_MARKS)
    ornaments = r"^(?:[^\w\s] |[\"'(#])|(?: [^\w\s]|[:,;*\"')]|(?<!\.)\.)$" if is_value else r"^[^\w(]+|[\s:.*…>›»▾▼]+$"
    return re.sub(ornaments, "", text) or text


def without_count(label: str) -> str:
    """The "3" of "Inbox (3)" will be another number tomorrow, or none."""
    return counted[1] if (counted := re.fullmatch(r"(\D{3,}?) ?\(\d+\)", label)) else label


def is_same(seen: str, wanted: str, is_value: bool) -> bool:
    return bare(seen, is_value).casefold() == bare(wanted, is_value).casefold()


def places_in(seen: str, wanted: str) -> Iterator[tuple[int, int]]:
    """Yield the spans where a name occurs in a longer text, unless it is only part of a longer name there."""
    for found in re.finditer(rf"(?<!\w)(?<!\w[-.,/@_']){_literal(wanted)}(?!\w|[-.,/@_']\w|…|\.\.)", seen, re.I):
        before, after = re.search(r"(\w+) $", seen[: found.start()]), re.match(r" (\w+)", seen[found.end() :])
        words = [neighbour[1] for neighbour in (before, after) if neighbour]
        if not any(wanted[:1].islower() or not word[0].islower() for word in words):
            yield found.span()


def match_pattern(pattern: str, values: Values, seen: str) -> re.Match[str] | None:
    """Match the whole text against a template. The match has a group for each open hole."""
    expression, parts = "", list(template.parts(pattern))
    is_open = [isinstance(part, Hole) and part.name == ANY_TEXT for part in parts]
    for index, part in enumerate(parts):
        if not isinstance(part, Hole):  # "1 item" and "2 items" are one sentence
            expression += "".join(_literal(word.removesuffix("s")) + r"s?\s*" for word in part.split())
        elif part.is_open:
            expression += (
                rf"(?<![\d])({NUMBER})(?!\d)\s*"
                if part.name == ANY_NUMBER
                else rf"(.{'*' if _touches_value(parts, index) else '+'}?){_NOT_IN_A_NUMBER}\s*"
            )
        else:
            # A value next to a `{*}` hole may be only the start or the end of a word.
            start = "" if any(is_open[index - 1 : index]) else r"(?<!\w)"
            end = "" if any(is_open[index + 1 : index + 2]) else r"(?!\w)"
            expression += rf"{start}{_literal(part.filled(values))}{end}\s*"
    return re.fullmatch(rf"\W*?{expression}\W*", tidy(seen), re.IGNORECASE)


def _touches_value(parts: list[str | Hole], index: int) -> bool:
    return index > 0 and isinstance(parts[index - 1], Hole)


def _literal(text: str) -> str:
    return r"\s*".join(_SAME_SHAPE.get(c, re.escape(c)) for c in "".join(text.split()))


def says(pattern: str, values: Values, seen: str, legible: Callable[[str], bool] | None = None) -> bool:
    """Return whether a message is the taught one, word for word, with this run's values in it.

    Look-alike letters count as equal, because either side may have been read from pixels. Pass `legible` if `seen` was
    read from pixels. Anything then matches in place of a character that the recogniser cannot read.
    """

    def letters(text: str) -> str:
        kept = (c for c in unicodedata.normalize("NFKC", text) if c.isalnum())
        return "".join(blurred(c) if legible is None or (legible(c) and ord(c) < _CJK) else "?" for c in kept)

    def spelt(text: str) -> str:
        return re.sub(r"(?:\\\?)+", ".*", re.escape(letters(text)))

    # An open hole matches whole words only, so `text` marks each word boundary with "¦".
    expression, text = "", "¦" + "".join(f"{letters(word)}¦" for word in re.findall(r"[^\W_]+", tidy(seen)))
    for part in template.parts(pattern):
        if isinstance(part, Hole) and part.name not in values:  # it is open, or stands for what a later step reads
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
    """Compare a window's title with a template.

    Titles come from the system and are exact, so only numbers and a browser's name may differ.
    """
    return template.open_numbers(template.escape(page_title(title))) == template.open_numbers(
        template.escape(page_title(template.fill(pattern, values, open_as="0")))
    )
