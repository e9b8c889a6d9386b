"""Checks an amount against those above and below it, which catches what a scan has misread."""

import itertools
from decimal import Decimal

from deskhand.papers.page_view import PageView
from deskhand.papers.terms import Term

MOST_SIGNED = 5  # so many amounts may be added, subtracted or left out, as a discount or a subtotal is


def adds_up(value: Term, view: PageView) -> bool:
    """Return whether the amount is the sum of some before it in its column or its line, or a part of such a sum."""
    phrase = value.phrase
    amounts = [term for one in view.on_page(phrase.page) for term in view.terms(one) if not term.text.isdigit()]
    amounts = [term for term in amounts if view.amount(term)]
    column = [term for term in amounts if term.phrase.overlap(phrase) > 0]
    line = sorted((term for term in amounts if term.phrase.is_level_with(phrase)), key=lambda term: term.area.left)
    return any(
        _is_in_a_sum(some.index(value), [view.amount(term) or Decimal(0) for term in some])
        for some in (column, line)
        if value in some
    )


def _is_in_a_sum(own: int, numbers: list[Decimal]) -> bool:
    for end in range(own, min(own + MOST_SIGNED + 1, len(numbers))):
        first = max(end - MOST_SIGNED, 0)
        for signs in itertools.product((1, 0, -1), repeat=end - first):
            total = sum(sign * number for sign, number in zip(signs, numbers[first:end], strict=True))
            if total == numbers[end] and signs.count(0) < len(signs) - 1 and (own == end or signs[own - first]):
                return True
    return numbers[own] in list(itertools.accumulate(reversed(numbers[:own])))[1:]
