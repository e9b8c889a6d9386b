"""What is noted beside the gestures while a lesson goes on, and the steps that are made with it at the end."""
