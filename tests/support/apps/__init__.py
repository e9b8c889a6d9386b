"""Real applications for the tests to teach and run tasks in."""
