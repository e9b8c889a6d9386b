"""Works out which spans of the user's sentence are slots, and keeps secrets out of a task."""
