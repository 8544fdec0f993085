"""A module a lesson, each with a `build() -> Lesson`."""
