"""keyaudit inside other tools."""
