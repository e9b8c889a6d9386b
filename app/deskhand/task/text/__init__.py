"""Text with a structure: templates with slots, dates, lists and numbers."""
