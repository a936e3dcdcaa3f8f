"""The commands and component handlers of tournaments."""
