"""Goes through lists that are longer than their window, or that have pages."""
