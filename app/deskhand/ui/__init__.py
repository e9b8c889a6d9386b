"""The window, the tray and what else shows on the user's screen. A client of the service, with no task logic."""
