"""Works out what needs the whole lesson: loops, interruptions, and the steps that commit."""
