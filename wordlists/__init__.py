"""The guess model's data. NOTICE credits its sources."""
