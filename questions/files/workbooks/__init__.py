"""Readers of .xlsx, .ods and .xls files, which return each cell as it is displayed."""
