"""The options that look secrets up in Pwned Passwords."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyaudit.cli.help import BREACHES
from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    from keyaudit.breaches import Corpus

PwnedOption = Annotated[
    Path | None,
    typer.Option(
        "--pwned",
        metavar="PATH",
        help="Search a local Pwned Passwords download: its SHA-1 file or its folder of ranges.",
        rich_help_panel=BREACHES,
    ),
]
PwnedApiOption = Annotated[
    bool,
    typer.Option(
        "--pwned-api",
        help="Ask the Pwned Passwords range API. This sends 5 hex digits of each secret's SHA-1.",
        rich_help_panel=BREACHES,
    ),
]
PwnedUrlOption = Annotated[
    str | None,
    typer.Option(
        "--pwned-url",
        metavar="URL",
        help="Ask the range API at this address, such as your own mirror.",
        rich_help_panel=BREACHES,
    ),
]


def open_corpus(download: Path | None, api: bool, url: str | None) -> "Corpus | None":
    """The corpus that the options ask for, if any."""
    online = api or url is not None
    if download is None and not online:
        return None
    from keyaudit.breaches import RangeApi, open_download

    if download is None:
        return RangeApi() if url is None else RangeApi(url)
    if online:
        raise KeyauditError("choose either a download (--pwned) or the range API, not both.")
    return open_download(download)
