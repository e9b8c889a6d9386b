"""Holds the recogniser's result for one line, and scores whether that line can be a wanted text."""

import math
import re
import unicodedata
from dataclasses import dataclass

# A wanted text may be this many nats less likely than the best reading. On screens full of look-alikes ("Berg" and
# "Borg", "Ctrl+O" and "Ctrl+Q") the nearest other text measured above 7.
SAME_TEXT = 3.0
UNLIKELY = 1e-6
# In most interface fonts these are the very same pixels, and the recogniser only guesses from the language.
_SAME_SHAPE = str.maketrans("I|‘’“”–—−", "ll''\"\"---")
_CHARACTER_DOUBTS = str.maketrans("i1o", "ll0")
# From the first confidence on a letter is sure, and from the second a line counts as text.
SURE_LETTER, LIKELY_TEXT = 0.9, 0.8
# A text of up to this many characters could just as well be an icon or a chance likeness.
SHORT_TEXT = 3
LATIN_ENDS = 0x250  # the first code point past the Latin letters


def plain(text: str) -> str:
    """Normalise away what a screen does not show reliably: spaces, and the form of quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).split()).translate(_SAME_SHAPE)


def blurred(text: str) -> str:
    """Also fold case, accents and look-alike characters, which do no harm when messages and titles are compared."""
    letters = (c for c in unicodedata.normalize("NFKD", plain(text)) if not unicodedata.combining(c))
    return "".join(letters).casefold().translate(_CHARACTER_DOUBTS)


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float  # the mean over its characters
    weakest: float  # the confidence of the least certain character
    centres: tuple[float, ...]  # each character's centre, in pixels from the box's left edge
    # Each vertical slice of the line has the probabilities of its likeliest characters; "" means no character.
    slices: tuple[dict[str, float], ...]
    chances: tuple[float, ...] = ()  # the confidence of each character

    @property
    def is_text(self) -> bool:
        """Whether the line is text. An icon reads as nothing, or as one doubtful symbol."""
        letters = re.sub(r"[\W_]", "", self.text)
        if len(letters) < 2:
            return (
                letters.isascii() and bool(letters) and len(self.text) <= SHORT_TEXT and self.confidence >= SURE_LETTER
            )
        return self.confidence >= LIKELY_TEXT

    def doubt(self, wanted: str, any_case: bool = True) -> float:
        """Return how much less likely `wanted` is than the best reading, in nats, or 0 if it is the best reading."""
        if not any_case:
            return self._cost([{c} for c in plain(wanted)])
        # I and l change case only with the whole word: letter by letter, "mail" would match "mall".
        spellings = {plain(text) for text in (wanted, wanted.lower(), wanted.upper(), wanted.title())}
        return min(self._cost([{c} if c in "ilL" else {c.lower(), c.upper()} for c in text]) for text in spellings)

    def _cost(self, forms: list[set[str]]) -> float:
        if not forms or abs(len(forms) - len(plain(self.text))) > 2:
            return math.inf
        # This is the Viterbi algorithm, over the states blank, first character, blank, second character and so on.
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
