"""Works out where each text of a lesson came from, although the user pointed at nothing."""
