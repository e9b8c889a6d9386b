"""Clicks and types, and checks that each input had its effect."""
