"""Each setting, declared once."""

import re
from dataclasses import dataclass

from deskhand.service.library import Library
from deskhand.task.errors import BadInput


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
PICTURE_DAYS = Setting(
    "picture-days", "30", r"[0-9]{1,5}", "the number of days for which the pictures of a run are kept"
)
SETTINGS = {setting.name: setting for setting in (EMBEDDING_MODEL, PICTURE_DAYS)}


def named(name: str) -> Setting:
    if name not in SETTINGS:
        raise BadInput(f'There is no setting "{name}". There are: {", ".join(SETTINGS)}.')
    return SETTINGS[name]


def change(library: Library, setting: Setting, value: str) -> None:
    if not re.fullmatch(setting.shape, value):
        raise BadInput(f"{setting.name} takes {setting.help}.")
    library.store.set_setting(setting.name, value)
    expire_pictures(library)


def expire_pictures(library: Library) -> None:
    library.store.expire_pictures(int(PICTURE_DAYS.of(library)))
