"""What a user can ask for: teach, run, look up. Joins the store to teaching and replay."""
