"""Files as text, tables and secret records, read within stated limits."""
