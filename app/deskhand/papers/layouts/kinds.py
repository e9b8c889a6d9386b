"""Tells whether a file is of the taught kind, and from the same issuer. Labels do not, as templates are shared."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence

from deskhand.papers.document import Phrase
from deskhand.papers.page_view import PageView
from deskhand.papers.terms import CURRENCY, fold, key_of
from deskhand.task.model.papers import Marks
from deskhand.task.text import notation
from deskhand_resources import paper_words, vocabulary

LARGE = 1.2  # times the usual height of a line
HEAD, FOOT = 0.12, 0.86  # shares of the page's height
LONGEST_TITLE = 5  # words
SAME_WORDS = 0.92  # the share of a text's letters that a scan must show of it
MOST_MARKS = 12
_IBAN = re.compile(r"\b[A-Z]{2} ?\d{2}(?: ?[A-Z\d]){11,30}\b")
_DOMAIN = re.compile(r"(?:(?<=@)|(?<=www\.))[\w.-]+\w")
_TAX_NUMBER = re.compile(r"\b[A-Z]{2} ?[A-Z\d]{0,2} ?\d[\d ]{6,14}\d(?:B\d\d)?\b")


def marks_of(view: PageView, values: Sequence[Phrase], is_mail: bool, varying: Collection[str]) -> Marks:
    """`values` are the phrases that hold the task's values, and `varying` the texts that will be other ones."""
    document, head = view.document, _head_of(view)
    folded = [key for text in varying if len(key := fold(text)) > 3]

    def is_steady(text: str) -> bool:
        return not any(key in fold(text) for key in folded)

    uses_sender = any(one.page == 0 and one.top < view.phrases[0].bottom + one.height for one in values)
    marks = Marks(
        kinds=_kinds_of(view, 0), currencies=_currencies(view), sender=document.sender * (is_mail and not uses_sender)
    )
    if not head:
        return marks
    titles = [(phrase, title) for phrase in head if (title := _title_in(phrase, view))]
    phrase, title = max(
        titles, key=lambda pair: (round(2 * _size(pair[0], view)), not _is_a_label(pair[0], view)), default=(None, "")
    )
    plain = [
        one for one in head if one is not phrase and one not in values and view.has_words(one) and is_steady(one.text)
    ]
    large = sorted(
        (one for one in plain if _size(one, view) >= LARGE and "#" not in view.key(one)), key=lambda one: -one.height
    )
    text = "\n".join(one.text for one in view.phrases if one.page in (head[0].page, view.phrases[-1].page))
    accounts = [one for one in _accounts_in(text) if is_steady(one)]
    return Marks(
        title,
        round(size := _size(phrase, view) if phrase else 0, 2),
        tuple(dict.fromkeys([*_kinds_in(title), *_kinds_of(view, size)])),
        tuple(one.text for one in large[:1]),
        tuple(dict.fromkeys(filter(is_steady, _issuer_in(plain, text, view))))[:MOST_MARKS],
        tuple(accounts) if len(accounts) < 3 else (),  # a statement names many others
        marks.currencies,
        marks.sender,
    )


def _head_of(view: PageView) -> list[Phrase]:
    """Return the phrases of the first page that is no mail."""
    first = next((one.page for one in view.phrases if not view.document.pages[one.page].is_mail), None)
    return [] if first is None else view.on_page(first)


def _size(phrase: Phrase, view: PageView) -> float:
    return phrase.height / view.usual_height


def _unspaced(text: str) -> str:
    """A title may be set as "I N V O I C E"."""
    return text.replace(" ", "") if re.fullmatch(r"(?:\w ){3,}\w", text) else text


def _title_in(phrase: Phrase, view: PageView) -> str:
    """Return the phrase's beginning, up to its last word for a kind of paper."""
    text = _unspaced(phrase.text)
    start = re.split(r"\S*\d", text)[0]
    ends = [found.end() for words in paper_words("kinds").values() for found in words.finditer(start)]
    return text[: max(ends)] if ends and len(start.split()) <= LONGEST_TITLE else ""


def _is_a_label(phrase: Phrase, view: PageView) -> bool:
    return bool(
        phrase.text.endswith(":") or "#" in view.key(phrase) or _title_in(phrase, view) != _unspaced(phrase.text)
    )


def _kinds_of(view: PageView, title_size: float) -> tuple[str, ...]:
    """Return what the subject and the headings call the paper. Small print counts only where the title is as small."""
    headings = [
        _unspaced(one.text)
        for one in _head_of(view)
        if _title_in(one, view) and (_size(one, view) >= LARGE or (title_size < LARGE and not _is_a_label(one, view)))
    ]
    return _kinds_in("\n".join([view.document.subject * (view.phrases[0].page == 0), *headings]))


def _kinds_in(text: str) -> tuple[str, ...]:
    return tuple(kind for kind, words in paper_words("kinds").items() if words.search(text))


def _issuer_in(plain: Sequence[Phrase], text: str, view: PageView) -> Iterator[str]:
    height = view.document.pages[plain[0].page].height if plain else 0
    steady = [one for one in plain if not any(term.kind == "date" for term in view.terms(one)) and len(one.text) > 8]
    steady = [one for one in steady if not vocabulary("pages").search(one.text)]
    top = [one for one in steady if one.top < HEAD * height and not one.text.endswith(":") and not _title_in(one, view)]
    yield from (one.text for one in top if not _has_a_value_beside(one, view))
    yield from (
        one.text
        for one in steady
        if one.top > FOOT * height and re.search(r"\d{4}", one.text) and not re.search(r"\d[.,]\d\d\b", one.text)
    )
    yield from _DOMAIN.findall(text)
    yield from (one for one in _TAX_NUMBER.findall(_IBAN.sub("", text)))


def _has_a_value_beside(phrase: Phrase, view: PageView) -> bool:
    beside = view.right_of(phrase)
    return bool(beside and not view.has_words(beside) and "#" not in view.key(phrase))


def _accounts_in(text: str) -> list[str]:
    """Only the digits that pass an IBAN's check belong to it."""

    def passes(account: str) -> bool:
        return int("".join(str(int(letter, 36)) for letter in account[4:] + account[:4])) % 97 == 1

    found = (one.replace(" ", "") for one in _IBAN.findall(text))
    return list(
        dict.fromkeys(next((one[:end] for end in range(len(one), 14, -1) if passes(one[:end])), one) for one in found)
    )


def _currencies(view: PageView) -> tuple[str, ...]:
    signs = (sign for phrase in view.phrases for sign in re.findall(CURRENCY, phrase.text))
    return tuple(sorted({notation.currency_of(sign) or sign for sign in signs}))


def misfit(marks: Marks, view: PageView) -> str:
    """Return how the file differs from the taught kind, as the end of a sentence, or ""."""
    if marks.sender and view.document.sender != marks.sender:
        return f"it is not from {marks.sender}"
    if not view.phrases:
        return "nothing is attached to it"
    named = set(_kinds_of(view, marks.title_size)) - set(marks.kinds)
    if other := [kind for kind in sorted(named) if not paper_words("words")["often_named"].fullmatch(kind)]:
        return f"it is a {other[0]}"
    title = key_of(marks.title)
    titled = (one for one in _head_of(view) if key_of(_unspaced(one.text)).startswith(title))
    if title and not any(_size(one, view) > 0.6 * marks.title_size or _size(one, view) >= LARGE for one in titled):
        return f'it is not headed "{marks.title}"'
    if (own := _currencies(view)) and marks.currencies and set(own).isdisjoint(marks.currencies):
        return f"its amounts are in {own[0]}, and not in {marks.currencies[0]}"
    return _other_issuer(marks, view)


def _other_issuer(marks: Marks, view: PageView) -> str:
    pages = {one.page for one in (*_head_of(view)[:1], view.phrases[-1])}
    phrases = [one for one in view.phrases if one.page in pages]
    text, is_scanned = "".join(fold(one.text) for one in phrases), any(map(view.is_scanned, phrases))

    def shows(words: str) -> bool:
        wanted = fold(words)
        return wanted in text or (is_scanned and _nearly_in(wanted, text))

    lacking = [one for one in marks.issuer if not shows(one)]
    lacking = [one for one in marks.headings if not shows(one)] + lacking * (2 * len(lacking) >= len(marks.issuer))
    if lacking:
        return f'it seems to be from someone else, as it lacks "{lacking[0]}"'
    return next((f"it does not name the bank account {one}" for one in marks.accounts if not shows(one)), "")


def _nearly_in(wanted: str, text: str) -> bool:
    matcher = difflib.SequenceMatcher(None, text, wanted, autojunk=False)
    core = matcher.find_longest_match()
    start = max(core.a - core.b - 2, 0)
    matcher.set_seq1(text[start : start + len(wanted) + 4])
    return sum(block.size for block in matcher.get_matching_blocks()) >= SAME_WORDS * len(wanted)
