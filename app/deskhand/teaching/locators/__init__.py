"""Describes the elements that a lesson pointed at, so that a run can find them again."""
