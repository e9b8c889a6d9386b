"""What the recogniser made of one line, and whether that can be a wanted text."""

import math
import re
import unicodedata
from dataclasses import dataclass

# How much less likely than the best reading a wanted text may be, in nats. On screens full of look-alikes
# ("Berg" and "Borg", "Ctrl+O" and "Ctrl+Q") the nearest other text measured above 7.
SAME_TEXT = 3.0
UNLIKELY = 1e-6
# In most interface fonts these are the very same pixels, and the recogniser only guesses from the language.
_SAME_SHAPE = str.maketrans("I|‘’“”–—−", "ll''\"\"---")
_CHARACTER_DOUBTS = str.maketrans("i1o", "ll0")
# The confidence from which a letter is sure, and from which a line is text at all.
SURE_LETTER, LIKELY_TEXT = 0.9, 0.8
# A text of no more characters is as easily an icon or a chance likeness.
SHORT_TEXT = 3
LATIN_ENDS = 0x250  # the first code point past the Latin letters


def plain(text: str) -> str:
    """The text without what a screen does not show reliably: spaces, and the form of quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).split()).translate(_SAME_SHAPE)


def blurred(text: str) -> str:
    """For comparing messages and titles, where a look-alike character does no harm."""
    letters = (c for c in unicodedata.normalize("NFKD", plain(text)) if not unicodedata.combining(c))
    return "".join(letters).casefold().translate(_CHARACTER_DOUBTS)


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float  # the mean over its characters
    weakest: float  # that of the least certain character
    centres: tuple[float, ...]  # of each character, in pixels from the box's left edge
    # For each slice of the line, the likeliest characters; "" is none.
    slices: tuple[dict[str, float], ...]

    @property
    def is_text(self) -> bool:
        """An icon reads as nothing, or as one doubtful symbol."""
        letters = re.sub(r"[\W_]", "", self.text)
        if len(letters) < 2:
            return (
                letters.isascii() and bool(letters) and len(self.text) <= SHORT_TEXT and self.confidence >= SURE_LETTER
            )
        return self.confidence >= LIKELY_TEXT

    def doubt(self, wanted: str, any_case: bool = True) -> float:
        """How much less likely `wanted` is than the best reading, in nats; 0 if it is the best reading."""
        if not any_case:
            return self._cost([{c} for c in plain(wanted)])
        # I and l change case only with the whole word: letter by letter, "mail" would match "mall".
        spellings = {plain(text) for text in (wanted, wanted.lower(), wanted.upper(), wanted.title())}
        return min(self._cost([{c} if c in "ilL" else {c.lower(), c.upper()} for c in text]) for text in spellings)

    def _cost(self, forms: list[set[str]]) -> float:
        if not forms or abs(len(forms) - len(plain(self.text))) > 2:
            return math.inf
        # Viterbi over the states blank, first character, blank, second character and so on.
        costs = [0.0] + [math.inf] * (2 * len(forms))
        for options in self.slices:
            best = max(options.values())
            blank = -math.log(max(options.get("", 0), UNLIKELY) / best)
            following = [costs[0] + blank]
            for index, form in enumerate(forms):
                state = 2 * index + 1
                chance = min(sum(options.get(c, 0) for c in form), best)
                skip = costs[state - 2] if index and form != forms[index - 1] else math.inf
                following.append(min(costs[state], costs[state - 1], skip) - math.log(max(chance, UNLIKELY) / best))
                following.append(min(costs[state + 1], costs[state]) + blank)
            costs = following
        return min(costs[-2:])
