import contextlib

import pytest

from support.display import Screen


def pytest_generate_tests(metafunc):
    """Each test runs with accessibility trees. It also runs from pixels if it is marked so, or with --all-senses."""
    from_pixels = metafunc.config.getoption("--all-senses") or metafunc.definition.get_closest_marker("both_senses")
    metafunc.parametrize("screen", ["tree", "pixels"] if from_pixels else ["tree"], indirect=True)


@pytest.fixture
def screen(tmp_path, request):
    (home := tmp_path / "home").mkdir()
    with contextlib.closing(Screen(home, accessible=request.param == "tree")) as screen:
        yield screen
