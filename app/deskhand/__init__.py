"""Deskhand learns a task by watching it once, and does it again by sight.

The `deskhand` command is the public surface; these packages are internal.
"""
