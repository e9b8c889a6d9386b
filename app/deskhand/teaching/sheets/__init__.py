"""Learns what a lesson changed in a spreadsheet, whichever keys led there."""
