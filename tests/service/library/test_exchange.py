import json
import struct
import zipfile

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.service.library import exchange
from deskhand.service.library.exchange import FORMAT
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import Crop, IconLocator
from deskhand.task.model.tasks import Start
from support.command import Deskhand
from support.fakes.steps import BOX, PLACE, click, task, typing

pytestmark = pytest.mark.slow

replace = msgspec.structs.replace
TASK = replace(task("Greet {who}", typing("{who}"), click("Send"), who="Ana"), start=Start(PLACE, ("editor", "a b")))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("data"))


def packed(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file


def body(task, format=FORMAT):
    return msgspec.json.encode({"format": format, "task": task})


def test_a_task_goes_to_another_folder_and_says_what_it_would_launch(tmp_path):
    Library(tmp_path / "a").save(TASK)
    ours, theirs, file = Deskhand(tmp_path / "a"), Deskhand(tmp_path / "b"), tmp_path / "task.zip"
    assert ours("export", "task", file).exit == 0
    imported = theirs("import", file)
    assert "editor 'a b'" in imported.message
    assert [step["commits"] for step in imported.steps] == [False, True], "Send asks first, whatever the file says"
    assert "editor 'a b'" in theirs("ask", "Greet Jon", "--dry-run").lines[0]["message"]
    assert "--as" in theirs("import", file).errors
    assert theirs("import", file, "--as", "other").task == "other"


def test_an_export_overwrites_no_other_file(tmp_path):
    Library(tmp_path).save(TASK)
    (file := tmp_path / "thesis.txt").write_text("years of work")
    assert Deskhand(tmp_path)("export", "task", file).exit == 2
    assert file.read_text() == "years of work"


HUGE = Crop(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 60_000, 60_000), BOX)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"task.json": body(TASK), "../evil": "x"}, "path outside"),
        ({"task.json": body(TASK), "C:\\evil": "x"}, "path outside"),
        ({"task.json": b" " * (21 * 2**20)}, "more than 20 MB"),
        ({"other": "x"}, "no exported task"),
        ({"task.json": body(TASK, format=FORMAT + 1)}, "newer Deskhand"),
        ({"task.json": '{"format": 1, "task": ' + "[" * 100_000}, "damaged"),
        ({"task.json": body(replace(TASK, slots=()))}, "slot that it does not have"),
        (
            {"task.json": body(task("x", replace(click("a"), target=IconLocator(BOX, picture=HUGE))))},
            "too large",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, members, cause):
    library = Library(tmp_path / "data")
    with pytest.raises(BadInput, match=cause):
        exchange.take_in(library, packed(tmp_path / "in.zip", members).read_bytes(), "in.zip", None)
    assert (library.names(), sorted(file.name for file in tmp_path.iterdir())) == ([], ["data", "in.zip"])


@given(data=st.data())
def test_a_file_with_any_byte_changed_is_whole_or_refused(library, data):
    file = packed(library.store.folder / "in.zip", {"task.json": body(TASK)})
    content = bytearray(file.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        imported = exchange.take_in(library, bytes(content), "in.zip", f"task {len(library.names())}")
    except BadInput as error:
        assert "in.zip" in str(error)
    else:
        assert json.loads(body(imported))["task"]["sentence"] == TASK.sentence
