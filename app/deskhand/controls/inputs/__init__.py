"""Controls that hold a value, such as fields, drop-down lists, switches and calendars."""
