"""Resolves a locator on a screen to one element, or says why not; and makes locators for teaching."""
