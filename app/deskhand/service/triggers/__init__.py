"""What starts a run when nobody asks for it. Schedules are the only kind of trigger so far."""
