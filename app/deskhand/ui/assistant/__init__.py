"""The pane that shows the assistant's desktop, and lets the user work on it."""
