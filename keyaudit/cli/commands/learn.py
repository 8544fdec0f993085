import sys
from typing import Annotated

import typer

from keyaudit.cli.help import Command, examples
from keyaudit.cli.options import OutputOption, PlainFormatOption
from keyaudit.findings import KeyauditError
from keyaudit.learn import COURSE, find_topic

DEFAULT_PORT = 8642

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit learn",
        "keyaudit learn tokens",
        "keyaudit learn --serve",
        "keyaudit learn --format html --output handout.html",
    ),
)
def learn(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[LESSON]",
            help="A lesson's name or number, or all. Leave it out for the list.",
            autocompletion=lambda: [topic.name for topic in COURSE],
        ),
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Teach in the browser, on this computer only.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help=f"The port for --serve, or 0 for any free one. Default: {DEFAULT_PORT}.",
        ),
    ] = None,
    format: PlainFormatOption = "text",
    output: OutputOption = None,
) -> None:
    """Take or teach a short course on how secrets are guessed."""
    topics = COURSE if name is None or name.lower() == "all" else (find_topic(name),)
    if serve:
        from keyaudit.learn.web.server import serve as run_server

        if output or format != "text":
            raise KeyauditError("--serve writes no file, so it takes no --format or --output.")
        path = f"lessons/{topics[0].name}" if name else ""
        run_server(
            DEFAULT_PORT if port is None else port,
            lambda address: print(f"Open {address}{path} (Ctrl+C stops the server)", flush=True),
        )
        return
    if port is not None:
        raise KeyauditError("--port needs --serve.")

    from keyaudit.cli.output import emit, write
    from keyaudit.learn.terminal import contents, teach, transcript

    if format == "html":
        from keyaudit.learn.web.pages import handout

        write([handout(topics)], output)
    elif name and format == "text" and not output and sys.stdin.isatty() and sys.stdout.isatty():
        teach(topics)
    else:
        emit(transcript(topics) if name else contents(), format, output)
