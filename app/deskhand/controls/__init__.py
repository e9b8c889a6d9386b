"""One module for each kind of control: recognise its gestures in a lesson, operate it, and check the result."""
