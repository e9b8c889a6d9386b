"""The service: everything that a user can ask for. It connects the store to teaching and replay."""
