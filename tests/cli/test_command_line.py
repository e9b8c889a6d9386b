"""Bad input gets one line, the contract's exit status and no traceback."""

import argparse
import contextlib
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.cli.arguments import build_parser
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.model.steps import Place, Type
from deskhand.task.model.tasks import Slot, Start, Task
from deskhand.task.wording import describe_step
from support.command import Deskhand

pytestmark = pytest.mark.slow

PLACE = Place("Editor", "main", "Notes", (800, 600))
TASK = Task("greet", "Greet {name}", (Slot("name", "Ana"),), Start(PLACE), (Type(id=1, place=PLACE, text="Hi {name}"),))


@pytest.fixture
def deskhand(tmp_path):
    Library(tmp_path).save(TASK)
    with contextlib.closing(Deskhand(tmp_path)) as deskhand:
        yield deskhand


@pytest.mark.parametrize(
    ("words", "env", "advice"),
    [
        (["run", "great"], {}, 'Did you mean "greet"?'),
        (["run", "greet"], {}, '--set name="Ana"'),
        (["run", "greet", "--set", "city=Graz"], {}, "Its slots are: name"),
        (["run", "greet", "--set", "name"], {}, "SLOT=VALUE"),
        (["run", "greet", "--set", "name=" + "x" * 10_001], {}, "more than 10000 characters"),
        (["run", "greet", "--set", "name=\x1b[2J"], {}, "control character"),
        (["run", "greet", "--set", "name=Jon\nBerg"], {}, "its field has no room for"),
        (["run", "greet", "--resume"], {}, "--each"),
        (["run", "greet", "--each", "none.csv"], {}, "none.csv: No such file"),
        (["import", "none.zip"], {}, "cannot read none.zip"),
        (["continue"], {}, "Only a stuck run"),
        (["edit", "greet", "--secret", "2"], {}, "types nothing"),
        (["settings", "colour"], {}, "picture-days"),
        (["run", "greet", "--set", "name=Jon", "--here"], {}, "--display"),
        (["run", "greet", "--set", "name=Jon", "--display", ":5999"], {}, "cannot open the display"),
        (["run", "greet", "--set", "name=Jon", "--display", "nonsense"], {}, "cannot open the display"),
        (["teach", "a", "--say", "Do it", "--here"], {"XDG_SESSION_TYPE": "wayland"}, "uses Wayland"),
        (["ask", " "], {}, "is empty"),
        (["teach", "greet"], {}, "--say"),
        (["teach", "", "--say", "Do it", "--here"], {}, "name needs"),
        (["teach", "a", "--say", "Do it", "--open", "no-such-program", "--here"], {}, "no program"),
        (["schedule", "greet", "now and then", "--set", "name=Jon"], {}, '"every weekday at 9:30"'),
        (["schedule", "greet", "every day at 8"], {}, '--set name="Ana"'),
        (["schedule", "greet", "daily", "--set", "name=Jon", "--tell", "above 5"], {}, "reads no value"),
        (["ask", "Greet Jon every now and then", "--dry-run"], {}, "Sundays at 7pm"),
        (["reschedule", "7", "--pause"], {}, "deskhand list schedules"),
        (["list", "--server", "localhost"], {"DESKHAND_TOKEN": "x"}, "http://127.0.0.1:8765"),
        (["list", "--server", "http://127.0.0.1:1"], {}, "DESKHAND_TOKEN"),
        (["desktop", "open"], {}, "a web address"),
        (["show", "--run", "7"], {}, "deskhand list runs"),
        (["delete", "greet"], {}, "--yes"),
        (["list"], {"DESKHAND_HOME": "/dev/null/data"}, "DESKHAND_HOME"),
    ],
)
def test_bad_input(deskhand, words, env, advice):
    result = deskhand(*words, **env)
    assert (result.exit, result.status, result.errors.count("\n")) == (2, "failed", 1)
    assert advice in result.errors
    assert Library(deskhand.home).task("greet").task == TASK
    assert not (deskhand.home / "service.lock").exists()


def test_a_dry_run_needs_no_screen_and_gives_the_contracts_line(deskhand):
    result = deskhand("ask", "greet {Jon} Berg.", "--dry-run")
    assert (result.exit, result.status, result.values) == (0, "planned", {"name": "{Jon} Berg"})
    assert list(result.lines[-1]) == ["status", "task", "values", "outputs", "message", "seconds"]
    assert result.lines[0]["description"] == 'Type "Hi {Jon} Berg"'


def test_other_words_run_nothing_even_with_yes(deskhand):
    result = deskhand("ask", "Go and greet Jon", "--yes")
    assert (result.exit, result.status) == (1, "stuck")
    assert 'Do you mean "Greet Jon"?' in result.message


def test_rename_and_delete(deskhand):
    assert deskhand("rename", "greet", "hello").exit == 0
    assert deskhand.text("list") == "hello: Greet {name}\n"
    assert '1. Type "Hi {name}"' in deskhand.text("show", "hello")
    assert deskhand("delete", "hello", "--yes").exit == 0
    assert deskhand("list").lines == []


def test_a_damaged_task_harms_no_other(deskhand):
    Library(deskhand.home).store.save_task("broken", '{"name": "broken", "steps": [{"action": "fly"}]')
    result = deskhand("run", "broken")
    assert (result.exit, "is damaged" in result.errors) == (2, True)
    assert deskhand("ask", "Greet Jon", "--dry-run").status == "planned"
    assert deskhand("delete", "broken", "--yes").exit == 0


def test_a_damaged_database_is_left_as_it_is(tmp_path):
    (tmp_path / "deskhand.db").write_bytes(junk := b"not a database" * 100)
    result = Deskhand(tmp_path)("list")
    assert (result.exit, "is damaged" in result.errors) == (2, True)
    assert (tmp_path / "deskhand.db").read_bytes() == junk


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("data"))


@given(data=st.data())
def test_a_task_with_any_byte_changed_is_sound_or_refused(library, data):
    body = bytearray(msgspec.json.encode(TASK))
    body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(32, 126))
    library.store.save_task("greet", body.decode())
    try:
        task = library.task("greet").task
    except BadInput as error:
        assert "is damaged" in str(error)
    else:
        assert describe_step(task.steps[0], {}).startswith("Type")


def test_each_command_and_option_is_documented():
    reference = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    [commands] = [action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)]
    for name, parser in commands.choices.items():
        assert f"`deskhand {name}" in reference
        assert set(re.findall(r"--[\w-]+", parser.format_usage())) <= set(re.findall(r"--[\w-]+", reference))
