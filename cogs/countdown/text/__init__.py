"""Player-facing terms, names and error messages, without components."""
