"""Lists as they stand in a sentence: `red, green and "black and white"`."""

import re

MOST_ITEMS = 200
_EMPTY = re.compile(r"|nothing|none|no ?one|nobody|none of them", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*[,;]\s*(?:and\s+)?|\s+and\s+", re.IGNORECASE)
# Such commas belong to their number, as in 1,200. By itself it could be a list as well.
GROUPED_NUMBER = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!,?\d)")
_TOKEN = re.compile(rf"\"[^\"]*\"|“[^”]*”|{GROUPED_NUMBER.pattern}|({SEPARATOR.pattern})", re.IGNORECASE)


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
