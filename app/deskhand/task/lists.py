"""Lists as they stand in a sentence: `red, green and "black and white"`."""

import re

MOST_ITEMS = 200
_EMPTY = re.compile(r"|nothing|none|no ?one|nobody|none of them", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*[,;]\s*(?:and\s+|&\s+)?|\s+(?:and|&)\s+", re.IGNORECASE)
# A comma between digits belongs to its number, as in 1,200.
_TOKEN = re.compile(rf"\"[^\"]*\"|“[^”]*”|\d,\d{{3}}(?!\d)|({SEPARATOR.pattern})", re.IGNORECASE)


def items_of(text: str) -> list[str]:
    """An "and" parts only the last two items. Quotes keep an item whole."""
    text = text.strip()
    if _EMPTY.fullmatch(text):
        return []
    gaps = [found for found in _TOKEN.finditer(text) if found[1]]
    gaps = [gap for gap in gaps if gap is gaps[-1] or re.search("[,;]", gap[0]) or not re.search("[,;]", text)]
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), len(text)]
    items = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [item for item in (re.sub(r'^["“]([^"“”]*)["”]$', r"\1", item) for item in items) if item.strip()]
