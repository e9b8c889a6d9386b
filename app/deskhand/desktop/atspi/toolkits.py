"""The names that toolkits give themselves, and how GTK 4 differs from the others."""

import re

from deskhand.desktop.atspi import roles

CHROMIUM, GTK_4 = "Chromium", "GTK"  # GTK 3 spells its name in small letters
_CLASS_NAME = re.compile(r"(?:[A-Z][a-z0-9]+){2,}")


def gtk_4_states(bits: int, has_a_size: bool) -> int:
    """It says only of a window that it shows. Any other part has no size while it is hidden."""
    return bits | roles.SHOWING if has_a_size and bits & roles.VISIBLE else bits


def gtk_4_name(name: str, role: int) -> str:
    """A part without a label is named after its class, and a label with an access key comes twice: "_Quit Quit"."""
    if role == roles.LABEL:
        return name
    twice = re.fullmatch(r"(.+) \1", name.replace("_", "", 1))
    return twice[1] if twice else "" if _CLASS_NAME.fullmatch(name) else name
