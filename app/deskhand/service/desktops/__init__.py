"""The desktops that jobs work on, and whose turn it is on each."""
