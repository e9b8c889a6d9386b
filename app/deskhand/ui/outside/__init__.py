"""What shows outside the main window: the tray, small bars, and the cursor on the user's own screen."""
