"""Seeing, acting and listening on a desktop: one protocol and its back ends."""
