"""Watches a desktop during a lesson, and cuts what happens into gestures with their screens."""
