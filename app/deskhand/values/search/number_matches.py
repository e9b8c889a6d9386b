"""Finds the sums, products and shares of known numbers that give a number in a typed text."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.task.model.value_types import Arithmetic, AsNumber, Fixed, Named, NumberIn, Operator, Rounded, Value
from deskhand.task.text import notation
from deskhand.values.evaluation import NUMBERS_IN_TEXT, written_like
from deskhand.values.search.sources import Match, Source, cost_of_digits

MOST_OPERANDS, MOST_IN_THREES = 30, 10
LEAST_SAVING = 4
_OPERATORS: dict[Operator, float] = {"plus": 1.5, "minus": 1.5, "times": 1.5, "divided by": 2.5, "percent of": 2.5}
_USUAL_SHARES = (2, 3, 5, 7, 8, 10, 12, 15, 16, 19, 20, 21, 22, 23, 25, 30, 40, 50)  # taxes and discounts, in percent
_USUAL_FACTORS = (2, 3, 4, 8, 10, 12, 52, 60, 100, 1000)
_OF_TIME = re.compile(r"day|week|month|term|net\b|period|time|notice|duration", re.IGNORECASE)
_TYPED = re.compile(rf"(?:(?<![\w)])-)?{NUMBERS_IN_TEXT.pattern}")


class Operand(NamedTuple):
    cost: float
    value: Value
    number: float
    is_a_share: bool = False  # it has a percent sign
    counts_time: bool = False  # it is said, or its label has a word such as "days"


def operands_of(prices: Mapping[Source, float]) -> list[Operand]:
    found = []
    for source, cost in prices.items():
        text, value = source.text, source.value
        if notation.date_in(text):
            continue
        counts_time = source.origin == "said" or bool(_OF_TIME.search(f"{source.label} {text}"))
        meant, by_mark = notation.numbers_meant(text, source.peers), notation.numbers_by_mark(text)
        # The minus of "INV-1041" is no sign.
        is_a_code = bool(re.match(r"[^\W\d]\w*[-/#]?\d", text)) and not notation.currency_of(text)
        for number in () if is_a_code else meant:
            marks = [mark for mark in by_mark if by_mark[mark] == number]
            own = replace(value, mark=marks[0]) if len(marks) == 1 and isinstance(value, Named) else value
            found.append(Operand(cost, own, float(number), "%" in text + source.label, counts_time))
        numbers = NUMBERS_IN_TEXT.findall(text)
        for which in (-1, 1)[: len(numbers)] if is_a_code or not meant else ():
            if (number := notation.number_in(numbers[which - (which > 0)])) is not None:  # type: ignore[assignment]
                found.append(Operand(cost + 1.5, NumberIn(value, which), float(number), counts_time=counts_time))
    return sorted(found, key=lambda one: one.cost)[:MOST_OPERANDS]


def number_matches(
    typed: str, operands: Sequence[Operand], differences: Sequence[Operand], is_checked: bool
) -> Iterator[Match]:
    """`differences` are further results, such as the days between two dates. Another example may check each match."""
    if not _TYPED.search(typed):
        return
    pairs = [one for both in itertools.permutations(operands, 2) for one in _combined(*both)]
    for found in _TYPED.finditer(typed):
        for mark, number in notation.numbers_by_mark(found[0]).items():
            sample = _sample_of(found[0], mark)
            if written_like(number, sample) != found[0] or (mark == "," and found[0].lstrip("-").isdigit()):
                continue
            decimals = len(found[0].partition(mark)[2])
            for cost, value, result, *_ in (
                *operands,
                *pairs,
                *_results(float(number), operands, decimals),
                *differences,
            ):
                if not is_checked and _fits_any_number(value, found[0]):
                    continue
                # A sum is seldom worked out for one part of a code.
                cost += 6 * (
                    isinstance(value, Arithmetic) and value.right != Fixed("1") and not _stands_alone(typed, found)
                )
                miss = abs(result - float(number))
                if miss < 1e-9 or (decimals and miss <= 0.5 * 10**-decimals + 1e-9):
                    yield Match(*found.span(), cost + 0.2, AsNumber(value, sample))
                elif miss <= 0.5 and not decimals:
                    yield Match(*found.span(), cost + 3, AsNumber(Rounded(value), sample))


def _fits_any_number(value: Value, typed: str) -> bool:
    """Some constant always makes up the difference. So that shows something only if it is round, or much shorter."""
    if not (isinstance(value, Arithmetic) and value.operator in ("plus", "minus") and isinstance(value.right, Fixed)):
        return False
    step = value.right.text
    return len(step.replace(".", "").strip("0")) > 1 and cost_of_digits(step) > cost_of_digits(typed) - LEAST_SAVING


def _stands_alone(typed: str, number: re.Match[str]) -> bool:
    return (
        number[0] == typed
        or bool(re.search(r"[^\W\d_]{2}|[$€£¥%]", typed) and " " in typed)
        or notation.is_number(typed)
    )


def _sample_of(number: str, mark: str) -> str:
    whole, _, decimals = number.lstrip("-").partition(mark)
    if len(whole) > 1 and whole.startswith("0"):
        return "1".zfill(len(whole))
    return "1" + re.sub(r"\d", "", whole)[:1] + "234" + (mark + "5".ljust(len(decimals), "0") if decimals else "")


def _results(target: float, operands: Sequence[Operand], decimals: int) -> Iterator[Operand]:
    """Yield results with a constant, or with more than two operands, that may be the target."""
    known = {one.number for one in operands}
    for one in operands:  # a constant that equals a known number is that number
        yield from (
            result for result, constant in _with_constants(one, target, decimals) if constant not in known - {1}
        )
    if cost_of_digits(f"{target:.{decimals}f}") < 8:  # among so many results, some are sure to be this one
        return
    few = operands[:MOST_IN_THREES]
    for one, used in ((one, both) for both in itertools.permutations(few, 2) for one in _combined(*both)):
        yield from (result._replace(cost=result.cost + 2) for result, _ in _with_constants(one, target, decimals))
        for third in few:
            if third not in used and _may_give(one.number, third.number, target):
                yield from (result for result in _combined(one, third) if abs(result.number - target) <= 0.5)
    for four in itertools.combinations(few, 4):
        if abs(sum(one.number for one in four) - target) < 1e-6:
            total = _applied(_applied(_applied(four[0], "plus", four[1]), "plus", four[2]), "plus", four[3])
            yield total._replace(cost=total.cost - 6)  # their order does not matter


def _may_give(a: float, b: float, target: float) -> bool:
    """It is a quick test for `_combined`, whose results take long to build."""
    share = a * b / 100
    results = a + b, a - b, a * b, a / (b or 1), share, a + share, a - share
    return any(target - 0.5 <= result <= target + 0.5 for result in results)


def _applied(left: Operand, operator: Operator, right: Operand) -> Operand:
    a, b = left.number, right.number
    number = {"plus": a + b, "minus": a - b, "times": a * b, "divided by": a / (b or 1), "percent of": a * b / 100}
    return Operand(
        left.cost + right.cost + _OPERATORS[operator], Arithmetic(left.value, operator, right.value), number[operator]
    )


def _combined(left: Operand, right: Operand) -> Iterator[Operand]:
    """A nought or a one that changes nothing shows no operation."""
    if not (left.number and right.number) or left.is_a_share:
        return
    share = _applied(right, "percent of", left)
    share = share._replace(cost=share.cost + (-2 if right.is_a_share else 1))
    yield share
    yield _applied(left._replace(cost=0), "plus", share)
    yield _applied(left._replace(cost=0), "minus", share)
    if not right.is_a_share:
        is_first = (
            not isinstance(right.value, Named)
            or not isinstance(left.value, Named)
            or left.value.name < right.value.name
        )
        yield _applied(left, "minus", right)
        yield from [_applied(left, "divided by", right)] * (right.number != 1)
        if is_first:
            total, product = _applied(left, "plus", right), _applied(left, "times", right)
            yield total._replace(cost=total.cost - 1)
            yield product._replace(cost=product.cost - 1 + 3 * (1 in (left.number, right.number)))


def _with_constants(one: Operand, target: float, decimals: int) -> Iterator[tuple[Operand, float]]:
    if not one.number or one.is_a_share or abs(one.number - target) < 1e-9:
        return
    ratio, reach = target / one.number, 0.5 * 10**-decimals + 1e-9
    for factor in {round(ratio, places) for places in (0, 1, 2, 3)} - {0, 1}:
        if abs(one.number * factor - target) <= reach:
            percent = round(factor * 100, 1)
            is_usual = (
                factor in _USUAL_FACTORS or factor == -1 or any(percent in (p, 100 + p, 100 - p) for p in _USUAL_SHARES)
            )
            yield _applied(one, "times", _constant(factor, is_usual)), factor
    for divisor in {round(1 / ratio, places) for places in (0, 2)} - {0, 1} if ratio else ():
        if abs(one.number / divisor - target) <= reach and (
            divisor in _USUAL_FACTORS or round(divisor * 100 - 100) in _USUAL_SHARES
        ):
            yield _applied(one, "divided by", _constant(divisor, True)), divisor
    step = round(target - one.number, decimals)
    if abs(one.number + step - target) < 1e-9:
        yield _applied(one, "plus" if step > 0 else "minus", _constant(abs(step), False)), abs(step)


def _constant(number: float, is_usual: bool) -> Operand:
    text = f"{Decimal(str(number)).normalize():f}"
    return Operand(3.5 if is_usual else 2 + cost_of_digits(text), Fixed(text), number)
