"""Parses a list that is written in a sentence, such as `red, green and "black and white"`."""

import re

MOST_ITEMS = 200
_EMPTY = re.compile(r"|nothing|none|no ?one|nobody|none of them", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*[,;]\s*(?:and\s+)?|\s+and\s+", re.IGNORECASE)
# The comma in a number like 1,200 does not separate items, although such a text by itself could also be a list.
GROUPED_NUMBER = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!,?\d)")
_TOKEN = re.compile(rf"\"[^\"]*\"|“[^”]*”|{GROUPED_NUMBER.pattern}|({SEPARATOR.pattern})", re.IGNORECASE)


def items_of(text: str) -> list[str]:
    """Split a list into items.

    If it has commas, a bare "and" separates only the last two. Quotes keep an item whole.
    """
    text = text.strip()
    if _EMPTY.fullmatch(text):
        return []
    gaps = [found for found in _TOKEN.finditer(text) if found[1]]
    gaps = [gap for gap in gaps if gap is gaps[-1] or re.search("[,;]", gap[0]) or not re.search("[,;]", text)]
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), len(text)]
    items = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [item for item in (re.sub(r'^["“]([^"“”]*)["”]$', r"\1", item) for item in items) if item.strip()]
