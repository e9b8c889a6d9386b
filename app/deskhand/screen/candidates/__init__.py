"""The elements that are what a locator names, before its scopes say where."""
