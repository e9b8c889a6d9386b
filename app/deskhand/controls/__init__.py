"""Each kind of control has a module here, which recognises its gestures in a lesson, operates it and checks it."""
