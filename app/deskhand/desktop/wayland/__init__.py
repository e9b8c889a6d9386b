"""The back end for the user's own screen on Wayland."""
