"""`.env` files."""

import io
import re
from collections.abc import Iterator

from dotenv.parser import parse_stream

from keyaudit.inputs.secrets.interpolation import DOTENV, judge_expanded
from keyaudit.inputs.secrets.records import Entry, Source

BACKTICKS = re.compile(r"^([ \t]*(?:export )?[\w.-]+[ \t]*=[ \t]*)`([^`]*)`(?=\s|\Z)", re.MULTILINE)
NAME = re.compile(r"[\w.:/-]+")
# Other dialects' lines: `NAME: value`, `declare -x NAME=value`, and quotes inside quotes.
OTHER_ASSIGNMENT = re.compile(
    r"""(?:(?:export|set|readonly|declare -x) +)?([A-Za-z_][\w.-]*) *(?:=|: +)"""
    r"""(?:"(.*)"|'(.*)'|([^"'].*))"""
)
# Comments, and the commands of a file that a shell or direnv reads.
NO_ASSIGNMENT = re.compile(r"(;|// |set [-+]|(unset|source|\.|dotenv|layout|use|PATH_add) (?!=)).*")


def read_dotenv(text: str, source: Source) -> Iterator[Entry]:
    source.read_as = ".env file"
    for binding in parse_stream(io.StringIO(BACKTICKS.sub(_single_quoted, text), newline=None)):
        written = binding.original.string
        line = binding.original.line + written[: -len(written.lstrip())].count("\n")
        if NO_ASSIGNMENT.fullmatch(written.strip()):
            continue
        if binding.error:
            if match := OTHER_ASSIGNMENT.fullmatch(written.strip()):
                name, *forms = match.groups("")
                yield from judge_expanded(source, name, "".join(forms), line, DOTENV)
            else:
                source.reject(line, "is not NAME=value, or has a quote that is not closed")
        elif binding.key and binding.value is None:
            source.skip("empty")
        elif binding.key and (binding.value == "=" or not NAME.fullmatch(binding.key)):
            # With `==` it is the end of a wrapped base64 secret, which must not pass for a name.
            source.reject(line, "does not start with a variable's name")
        elif binding.key:
            yield from judge_expanded(source, binding.key, binding.value or "", line, DOTENV)


def _single_quoted(match: re.Match[str]) -> str:
    """Node's dotenv also quotes with backticks, which python-dotenv does not know."""
    value = match[2].replace("\\", "\\\\").replace("'", "\\'")
    return f"{match[1]}'{value}'"
