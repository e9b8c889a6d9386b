import contextlib

import pytest

from support.display import Screen


@pytest.fixture(params=["tree", "pixels"])
def screen(tmp_path, request):
    """Both senses are held to the same tests."""
    (home := tmp_path / "home").mkdir()
    with contextlib.closing(Screen(home, accessible=request.param == "tree")) as screen:
        yield screen
