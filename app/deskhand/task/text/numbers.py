"""Reads the number in a text, such as a price or a count, however its digits are grouped."""

import re
from decimal import Decimal

_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9, "billion": 10**9}
_OTHER_SCALES = r"t|tn|trillion|mln|mio|mill?|mrd|mds?|tsd|lakhs?|crores?|cr|hundred|万|億|亿"
NUMBER = re.compile(
    r"(?P<sign>[-−–(])?\s?[^\w\s.,]?\s?"
    r"(?P<digits>[0-9]{1,3}(?:[ \u00a0\u202f'’][0-9]{3})+(?:[.,][0-9]+)?|[.,]?[0-9](?:[0-9.,]*[0-9])?)"
    rf"(?:\s?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE,
)


def number_in(text: str) -> Decimal | None:
    """Return the only number in a text, or None. A lone comma or point before three digits groups thousands."""
    if len(numbers := list(NUMBER.finditer(text))) != 1:
        return None
    found = numbers[0]
    if re.match(rf"\s?(?:{_OTHER_SCALES})\b", text[found.end() :], re.IGNORECASE):
        return None
    digits, scale = re.sub(r"[^0-9.,]", "", found["digits"]), _SCALES.get((found["scale"] or "").lower(), 1)
    if re.fullmatch(r"[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})", digits) and scale == 1:
        whole, part = digits, ""
    elif parts := re.fullmatch(r"(\d*|\d{1,3}(?:,\d{2,3})+(?=\.)|\d{1,3}(?:\.\d{3})+(?=,))(?:[.,](\d+))?", digits):
        whole, part = parts[1], parts[2] or ""
    else:
        return None
    negative = found["sign"] and (found["sign"] != "(" or text.strip().startswith("("))
    return Decimal(f"{'-' * bool(negative)}0{re.sub('[.,]', '', whole)}.{part}") * scale
