import contextlib
import json
import shlex
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.bench import cases
from deskhand.desktop.own.browser import PROGRAMS
from deskhand.task.errors import BadInput
from support.apps.web import ONLY_LOOPBACK
from support.command import Deskhand
from support.fakes.model import at, do

pytestmark = pytest.mark.slow

OWN_CASE = """
open = "chromium --app={site}/shop.html"
request = "Star the order of {name}"
check = "grep -qx 'star {name}' did.txt"
trials = [{ name = "Ruth Adler" }]

[lesson]
values = { name = "Sam Okoye" }
steps = [{ click = "Star {name}" }]
"""


@pytest.fixture
def deskhand(tmp_path):
    with contextlib.closing(Deskhand(tmp_path / "data")) as deskhand:
        deskhand.env["HOME"] = str(tmp_path)
        deskhand("settings", "browser", shlex.join([next(filter(shutil.which, PROGRAMS)), *ONLY_LOOPBACK]))
        yield deskhand


def test_the_buttons_inside_an_address_bar_are_not_taken_for_its_text(deskhand, tmp_path):
    measured = deskhand("bench", "pointing", "--only", "*own bar", "--out", tmp_path / "out")
    assert measured.pointing["Deskhand"]["wrong"] == 0 < measured.pointing["Deskhand"]["hits"]


def test_pointing_is_judged_by_the_applications_own_boxes(deskhand, tmp_path):
    measured = deskhand("bench", "pointing", "--only", "*linguist", "--most", 6, "--out", tmp_path / "out")
    ours, theirs = measured.pointing["Deskhand"], measured.pointing["PyAutoGUI locate"]
    assert (ours["tries"], ours["wrong"]) == (24, 0) and ours["hits"] > theirs["hits"] > 0 and ours["mean_error"] < 3
    assert len(json.loads((tmp_path / "out/results.json").read_text())["pointing"]) == 48
    assert (tmp_path / "out/report.html").read_text().count("data:image/svg+xml") == 2
    assert deskhand("bench", "--out", tmp_path / "out").exit == 2


def test_a_users_own_check_tells_a_right_run_from_a_false_done(deskhand, model, tmp_path):
    (case := tmp_path / "<b>star.toml").write_text(OWN_CASE)
    model.will(at('link "Ruth Adler', "read"), do("finish", text="I starred it."))
    measured = deskhand("bench", "--case", case, "--model", "--out", tmp_path / "out", DESKHAND_MODEL_URL=model.url)
    ours, theirs = measured.tasks["Deskhand"], measured.tasks["default"]
    assert (ours["success"], ours["actions"], ours["tokens"]) == (1, 1, 0)
    assert (theirs["success"], theirs["wrong"], theirs["tokens"]) == (0, 1, 2000)
    assert "<b>" not in (tmp_path / "out/report.html").read_text()
    assert not deskhand("list").lines and not deskhand("list", "runs").lines


@given(st.integers(0, len(OWN_CASE)), st.integers(0, 20), st.text(max_size=5))
def test_a_damaged_case_is_refused_or_sound(tmp_path_factory, start, length, text):
    (file := tmp_path_factory.getbasetemp() / "case.toml").write_text(
        OWN_CASE[:start] + text + OWN_CASE[start + length :]
    )
    try:
        assert cases.words_of(cases.read(file).open, {})
    except BadInput as error:
        assert "Mend it" in str(error)
