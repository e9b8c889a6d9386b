import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.task.conditions import describe_conditions
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import Column
from deskhand.task.model.tasks import Condition
from deskhand.teaching.jobs.comparison_words import comparisons_in
from deskhand.teaching.jobs.condition_text import conditions_in

SUBJECTS = {name: Condition("is", column=Column(name, label=name)) for name in ("Status", "Amount", "Due date")}
WORDS = st.from_regex(r"[A-Za-z]{1,8}( and [a-z]{1,5})?", fullmatch=True)
NUMBERS = st.integers(0, 9999).map(str)
TESTS = st.one_of(
    st.tuples(st.sampled_from(["is", "contains", "starts with", "ends with"]), st.tuples(WORDS)),
    st.tuples(st.sampled_from(["under", "at most", "over", "at least"]), st.tuples(NUMBERS)),
    st.tuples(st.just("between"), st.tuples(NUMBERS, NUMBERS)),
    st.tuples(st.sampled_from(["before", "after"]), st.just(("4 March 2027",))),
)


@given(st.lists(st.tuples(TESTS, st.booleans(), st.sampled_from(list(SUBJECTS))), min_size=1, max_size=3))
def test_a_filter_reads_back_as_it_is_shown(tests):
    shown = describe_conditions([Condition(*test, negated, SUBJECTS[name].column) for test, negated, name in tests], {})
    read = conditions_in(shown, SUBJECTS, [], True)
    assert [((one.comparison, one.values), one.negated, one.column.label) for one in read] == tests


@given(st.lists(st.sampled_from(["Status", "is", "not", "and", "between", "5", '"', "{x}", "under", "changed", "it"])))
def test_any_words_give_conditions_or_advice(words):
    with contextlib.suppress(BadInput):
        assert all(one.values for one in conditions_in(" ".join(words), SUBJECTS, [], True))


@pytest.mark.parametrize(
    ("said", "comparison", "values", "negated"),
    [
        ("Pay all bills of no more than $1,200.50", "at most", ["$1,200.50"], False),
        ("Pay all bills of 300 or more", "at least", ["300"], False),
        ("Pay each bill that is not over 40", "over", ["40"], True),
        ("Archive every mail older than 30 days", "before", ["30"], False),
        ("Pay all bills from 1 May 2027 to 9 May 2027", "between", ["1 May 2027", "9 May 2027"], False),
    ],
)
def test_a_sentence_gives_its_comparison(said, comparison, values, negated):
    (found,) = comparisons_in(said)
    assert (found.comparison, [said[slice(*span)] for span in found.values], found.negated) == (
        comparison,
        values,
        negated,
    )
