"""Keeps users' text from acting as anything but text."""


def printable(text: str) -> str:
    """Spell out controls, direction overrides and lone surrogates as backslash escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
