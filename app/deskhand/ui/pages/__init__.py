"""The outer layer: pages that take the place of the two panes."""
