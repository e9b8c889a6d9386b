"""What goes into the sight network, and what its output means. Its training in tools/sight uses the same definitions.

The network gives one number from 0 to 1 in each channel, for each cell of STRIDE by STRIDE pixels.
"""

import cv2
import numpy as np

from deskhand.task.display.accessible import Role, State
from deskhand.task.display.frame import Image

STRIDE = 4
# A picture's sides must be multiples of this, as the network halves it five times.
COARSEST = 32

ROLES: tuple[Role, ...] = ("button", "link", "field", "dropdown", "checkbox", "tab", "option", "slider", "header")
STATES = (State.CHECKED, State.DISABLED, State.FOCUSED, State.SELECTED)

# The first channels compete: either no control is in the cell, or one with one of the ROLES.
ROLE_CHANNELS = slice(0, 1 + len(ROLES))
STATE_CHANNELS = slice(ROLE_CHANNELS.stop, ROLE_CHANNELS.stop + len(STATES))
# CONTROL, ROW and CARD mark cores: boxes without their rims, so that neighbours which touch stay apart.
CONTROL, ROW, CARD, DIALOG, TEXT, CHANNELS = range(STATE_CHANNELS.stop, STATE_CHANNELS.stop + 6)

PLANES = 5
# Steps in brightness are compressed, so that a field's pale border counts for nearly as much as a black one.
FAINT_STEP = 10  # levels
_COMPRESSED = np.array([round(128 * step / (FAINT_STEP + step)) for step in range(256)], np.int8)

THINNEST_RIM, THICKEST_RIM = 3, 6  # pixels


def planes_of(picture: Image) -> Image:
    """Return blue, green, red, and the steps in green across and down, as signed bytes with the planes first."""
    planes = np.zeros((PLANES, *picture.shape[:2]), np.int8)
    blue, green, red = cv2.split(picture)
    for plane, colour in zip(planes, (blue, green, red), strict=False):
        plane[:] = np.bitwise_xor(colour, np.uint8(128)).view(np.int8)
    planes[3, :, 1:] = _steps(green[:, 1:], green[:, :-1])
    planes[4, 1:] = _steps(green[1:], green[:-1])
    return planes


def _steps(after: Image, before: Image) -> Image:
    up, down = (cv2.LUT(cv2.subtract(*pair), _COMPRESSED) for pair in ((after, before), (before, after)))
    return up - down


def rim_of(short_side: float) -> float:
    return min(max(short_side / 4, THINNEST_RIM), THICKEST_RIM)


def rim_around(short_side_of_core: float) -> float:
    """The inverse of `rim_of`: a box that is four rims high has a core of two."""
    return rim_of(2 * short_side_of_core)
