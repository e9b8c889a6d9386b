"""Accessibility trees on Linux, through AT-SPI."""
