"""Declares each setting once, and checks changes to it."""

import contextlib
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from deskhand.agent.models.model_choice import chosen
from deskhand.desktop.atspi import enabling
from deskhand.service.library import autostart
from deskhand.service.library.library import Library, Unwritable
from deskhand.task.display.cursor_and_hotkeys import HOTKEY
from deskhand.task.display.input_events import STOP_CHORD
from deskhand.task.errors import BadInput
from deskhand_memory import run_pictures


@dataclass(frozen=True)
class Setting:
    name: str
    default: str
    shape: str
    help: str

    def of(self, library: Library) -> str:
        return library.store.setting(self.name) or self.default


EMBEDDING_MODEL = Setting(
    "embedding-model",
    "sentence-transformers/all-MiniLM-L6-v2",
    r"[^\s-].{0,499}",
    "a sentence-transformers model on Hugging Face, the full path of a folder with one, or none",
)
SPEECH_MODEL = Setting(
    "speech-model",
    # The installer for Windows has no PyTorch to convert a model with.
    "Systran/faster-whisper-base.en" if sys.platform == "win32" else "openai/whisper-base.en",
    r"[^\s-].{0,499}",
    "a Whisper model on Hugging Face, or the full path of a folder with one",
)
PICTURE_DAYS = Setting(
    "picture-days", "30", r"[0-9]{1,5}", "the number of days for which the pictures of a run are kept"
)
PICTURE_MEGABYTES = Setting(
    "picture-megabytes", "1000", r"[0-9]{1,7}", "the most megabytes for the pictures of all runs together"
)
BROWSER = Setting(
    "browser", "auto", r"[^\s-].{0,999}", "the command for Chromium or Chrome on the assistant's desktop, or auto"
)
DESKTOP_SIZE = Setting(
    "desktop-size",
    "1280x800",
    r"(?:[89]\d\d|[1-3]\d{3})x(?:[6-9]\d\d|[12]\d{3})",
    "the size of the assistant's desktop from the service's next start, from 800x600 to 3999x2999",
)
SHARED_FOLDER = Setting(
    "shared-folder",
    "shared",
    r"[^\s].{0,999}",
    "the folder that you share with the assistant's desktop from the service's next start",
)
COUNTDOWN = Setting("countdown", "5", r"[0-9]{1,2}", "the seconds before the service starts a run on your own screen")
START_AT_LOGIN = Setting("start-at-login", "no", "yes|no", "yes or no, for whether Deskhand starts when you log in")
STOP_HOTKEY = Setting("stop-hotkey", STOP_CHORD, HOTKEY, "further keys that stop a run, such as ctrl+alt+s")
MODEL = Setting(
    "model",
    "none",
    r"\S{1,200}|(/|[A-Za-z]:\\).{1,500}",
    "a model for untaught tasks, the folder of a trained one, or none",
)
MODEL_URL = Setting("model-url", "none", r"none|https?://\S{1,500}", "the address of that model's server, or none")
MODEL_COORDINATES = Setting(
    "model-coordinates",
    "auto",
    "auto|pixels|patches|thousandths",
    "auto, pixels, patches or thousandths, for how the model gives positions",
)
MODEL_PICTURES = Setting("model-pictures", "yes", "yes|no", "yes or no, for whether the model gets screenshots")
MODEL_REPAIRS = Setting("model-repairs", "no", "yes|no", "yes or no, for whether a stuck run asks the model by itself")
MODEL_STEPS = Setting("model-steps", "40", r"[1-9]\d{0,2}", "the most steps of a model's run, up to 999")
MODEL_SECONDS = Setting("model-seconds", "900", r"[1-9]\d{0,4}", "the most seconds of a model's run")
MODEL_TIMEOUT = Setting("model-timeout", "180", r"[1-9]\d{0,3}", "the most seconds to wait for one answer of the model")
MODEL_TOKENS = Setting("model-tokens", "200000", r"[1-9]\d{0,7}", "the most tokens of a model's run")
SENSE = Setting(
    "sense", "auto", "auto|pixels", "auto, or pixels to ask no application what it shows, and go by the picture alone"
)
ACCESSIBILITY = Setting(
    "accessibility", "no", "yes|no", "yes or no, to turn your desktop's lasting support for screen readers on or off"
)
OTHER_DEVICES = Setting(
    "other-devices",
    "no",
    r"yes|no|[0-9]{1,3}(?:\.[0-9]{1,3}){3}:[1-9][0-9]{0,4}",
    "yes, no, or an address and a port such as 10.8.0.2:8766, for where other devices reach the page over TLS",
)
PAGE_ADDRESS = Setting(
    "page-address",
    "none",
    r"none|https://[\w.-]{1,253}(?::[0-9]{1,5})?/?",
    "the address under which other devices know the page, such as https://desk.example.org, or none",
)
NOTIFY_ENDS = Setting("notify-ends", "no", "yes|no", "yes or no, for whether a run that ends well sends a notice")
NOTIFY_DETAILS = Setting(
    "notify-details", "none", "none|words|picture", "none, words or picture, for what a notice says beyond the task"
)
# This collects every setting declared above, in order.
SETTINGS = {one.name: one for one in list(globals().values()) if isinstance(one, Setting)}


def named(name: str) -> Setting:
    if name not in SETTINGS:
        raise BadInput(f'There is no setting "{name}". There are: {", ".join(SETTINGS)}.')
    return SETTINGS[name]


def change(library: Library, setting: Setting, value: str) -> None:
    try:
        if not re.fullmatch(setting.shape, value, re.ASCII) or not value.isprintable():
            raise BadInput(f"{setting.name} takes {setting.help}.")
        if setting is BROWSER:
            shlex.split(value)
        elif setting is MODEL_URL and value != "none":
            chosen("any", value)
        elif setting is SHARED_FOLDER:
            (library.store.folder / Path(value).expanduser()).mkdir(mode=0o700, parents=True, exist_ok=True)
        elif setting is START_AT_LOGIN:
            autostart.start_at_login(library.store.folder, value == "yes")
        elif setting is ACCESSIBILITY and not enabling.set_for_all(value == "yes"):
            raise BadInput(
                "No accessibility bus answers. Run this in your desktop session, with at-spi2-core installed."
            )
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"I could not set {setting.name} ({error}). It takes {setting.help}.") from error
    library.store.set_setting(setting.name, value)
    expire_pictures(library)


def expire_pictures(library: Library) -> None:
    with contextlib.suppress(Unwritable):  # the next time will do
        run_pictures.trim(library.store.db, int(PICTURE_DAYS.of(library)), int(PICTURE_MEGABYTES.of(library)) * 10**6)


def shared_folder(library: Library) -> Path:
    return library.store.folder / Path(SHARED_FOLDER.of(library)).expanduser()


def browser_command(library: Library) -> list[str]:
    return [] if (command := BROWSER.of(library)) == BROWSER.default else shlex.split(command)


def lent(library: Library, folder: Path) -> Library:
    """Opens a library in another folder, with the user's settings and keyring."""
    other = Library(folder)
    other.secrets = library.secrets
    for setting in SETTINGS.values():
        if setting not in (START_AT_LOGIN, ACCESSIBILITY, SHARED_FOLDER):
            other.store.set_setting(setting.name, setting.of(library))
    return other
