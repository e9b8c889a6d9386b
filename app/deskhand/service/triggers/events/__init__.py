"""Triggers that wait for an event and not for a time: a file, another task's run, or a call to a webhook."""
