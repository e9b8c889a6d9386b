"""Constants that the window and a run share, for the blue cursor on the user's own screen and for hotkeys."""

# The cursor's window has this title. It is taken out of each frame, so it is neither searched nor recorded.
OVERLAY_TITLE = "Deskhand's cursor"
OVERLAY_SECONDS = 0.5
# The screen under the cursor is repainted this many seconds after it has gone.
OVERLAY_MARGIN = 0.15
# A hotkey needs Ctrl, Alt or Super, because Shift alone would take a character away from every application.
HOTKEY = r"(?=ctrl|alt|super)(?:ctrl\+)?(?:alt\+)?(?:super\+)?(?:shift\+)?(?:[a-z0-9]|f[1-9]|f1[0-2]|space|pause)"
