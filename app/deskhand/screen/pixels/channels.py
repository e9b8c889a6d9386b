"""What the sight network's output means. Its training in tools/sight builds its targets from the same definitions.

The network gives one number from 0 to 1 in each channel, for each cell of STRIDE by STRIDE pixels.
"""

from deskhand.task.display.accessible import Role, State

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

THINNEST_RIM, THICKEST_RIM = 3, 6  # pixels


def rim_of(short_side: float) -> float:
    return min(max(short_side / 4, THINNEST_RIM), THICKEST_RIM)


def rim_around(short_side_of_core: float) -> float:
    """The inverse of `rim_of`: a box that is four rims high has a core of two."""
    return rim_of(2 * short_side_of_core)
