"""The pages that open in place of the two panes."""
