import contextlib
import os

import pytest
from hypothesis import settings

from deskhand.service.library.settings import EMBEDDING_MODEL
from deskhand_memory.search.embedder import Embedder
from support.apps.depot import Depot
from support.apps.studio import Studio
from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen, wait_for
from support.fakes.model import ScriptedModel
from support.fakes.paper_office import Office
from support.mail_server import MailServer
from support.person import Person
from support.service import Served, Viewer

os.environ["HF_HUB_OFFLINE"] = "1"  # installers/test.sh has fetched the model
settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")

SLOW_FIXTURES = {"screen", "served", "studio", "embedder", "mail_server"}


def pytest_addoption(parser):
    parser.addoption("--all-senses", action="store_true", help="run every end-to-end test from pixels as well")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        replays_from_pixels = item.path.parent.name == "replay" and "[pixels" in item.name
        if replays_from_pixels or SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture
def screen(tmp_path):
    (home := tmp_path / "home").mkdir()
    with contextlib.closing(Screen(home)) as screen:
        yield screen


@pytest.fixture
def person(screen):
    return Person(screen)


@pytest.fixture
def browser(screen):
    with contextlib.closing(Browser(screen)) as browser:
        yield browser


@pytest.fixture
def depot(screen):
    return Depot(screen)


@pytest.fixture
def deskhand(tmp_path, screen):
    with contextlib.closing(Deskhand(tmp_path / "data", screen)) as deskhand:
        yield deskhand


@pytest.fixture
def served(tmp_path):
    with contextlib.closing(Served(tmp_path)) as served:
        yield served


@pytest.fixture
def viewer(served):
    with contextlib.closing(Viewer(served.client)) as viewer:
        yield viewer


@pytest.fixture
def office(tmp_path, monkeypatch):
    with contextlib.closing(Office(tmp_path, monkeypatch)) as office:
        yield office


@pytest.fixture
def studio():
    with contextlib.closing(Studio()) as studio:
        yield studio


@pytest.fixture
def mail_server():
    with contextlib.closing(MailServer()) as server:
        yield server


@pytest.fixture
def model():
    with contextlib.closing(ScriptedModel()) as model:
        yield model


@pytest.fixture(scope="session")
def embedder():
    with contextlib.closing(Embedder(EMBEDDING_MODEL.default)) as embedder:
        yield embedder


@pytest.fixture
def keyring_env(screen, tmp_path_factory):
    """The variables that lead to GNOME's keyring, on a bus of its own."""
    runtime = tmp_path_factory.mktemp("run")
    bus = screen.start("dbus-daemon", "--session", "--print-address", f"--address=unix:tmpdir={runtime}", pipes=True)
    env = {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip(), "XDG_RUNTIME_DIR": str(runtime)}
    daemon = screen.start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", pipes=True, **env)
    daemon.stdin.write("login")
    daemon.stdin.close()
    wait_for(lambda: list(screen.home.rglob("login.keyring")), "the keyring")
    return env | {"PYTHON_KEYRING_BACKEND": "keyring.backends.SecretService.Keyring"}
