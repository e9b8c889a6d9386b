"""Sends notices to the user by mail, ntfy, Slack and the like."""
