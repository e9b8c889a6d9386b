import pytest

from deskhand.service.requests.guessing.intent import does_the_same


@pytest.mark.parametrize(
    ("request_", "may_be_meant"),
    [("Add the tag to the bookmark", True), ("Remove the tag from the bookmark", False), ("Add a bookmark", False)],
)
def test_a_tasks_verb_may_come_as_a_noun(request_, may_be_meant):
    assert (does_the_same(request_, "Tag the bookmark") is not False) == may_be_meant
