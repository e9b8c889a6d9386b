"""What starts a run when nobody asks for it: a time or an event."""
