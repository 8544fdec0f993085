"""One module a command, named after it, each with a Typer `app`.

`--help` imports them all, so each imports the library inside its function.
"""
