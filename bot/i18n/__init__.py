"""The translation catalogs, and the tool that updates them from the source."""
