"""From input events to gestures, and from gestures to a task."""
