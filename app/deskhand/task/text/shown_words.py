"""Compares the words of a cell or a label with those of a request."""

import re
import unicodedata


def plain(text: str) -> str:
    """Drop the case, and the ornaments around a text, such as the dot in "● Paid"."""
    return re.sub(r"^[^\w@#.-]+|[^\w%+]+$", "", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def is_blank(text: str) -> bool:
    return plain(text).strip("-–—.") in ("", "n/a", "none")


def has_words(shown: str, comparison: str, wanted: str) -> bool:
    shown, wanted = plain(shown), plain(wanted)
    if comparison == "is" or not wanted:
        return shown == wanted
    if comparison != "contains":
        return shown.startswith(wanted) if comparison == "starts with" else shown.endswith(wanted)
    # Only whole words count, so "paid" is not in "unpaid" or in "not paid".
    start, end = (r"(?<!\w)(?<!not )(?<!non-)" * wanted[0].isalnum(), r"(?!\w)" * wanted[-1].isalnum())
    return bool(re.search(start + re.escape(wanted) + end, shown))
