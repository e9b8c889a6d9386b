"""The stored form of a task. Boxes are relative to the window of their step, in the pixels of the lesson."""
