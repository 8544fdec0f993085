"""Compose files."""

import re
from collections.abc import Callable, Iterator

from yaml import MappingNode, Node

from keyaudit.inputs.secrets.inner_settings import secret_options
from keyaudit.inputs.secrets.interpolation import COMPOSE, judge_expanded
from keyaudit.inputs.secrets.records import Entry, Source, UnrecognisedError
from keyaudit.inputs.secrets.yaml_nodes import documents, items, line, mapping, text

Fields = dict[str, Node]
Variable = tuple[str, str, Node]  # Its name, its value, and where it is written.

URL_WITH_LOGIN = re.compile(r"""\b[a-z+]{2,30}://[^\s"'/]{1,1024}@[^\s"']*""")


def read_compose(content: str, source: Source, follow: Callable[[str], bool]) -> Iterator[Entry]:
    """`follow` is given each `env_file`, and says whether that file will be read."""
    services = [s for document in documents(content, source.path) for s in _services(document)]
    if not services:
        raise UnrecognisedError(source.path, "YAML without Compose services")
    source.read_as = "Compose file"
    seen: set[tuple[str, Node]] = set()  # What services share through an alias is written once.
    for service, fields in services:
        for name, value, node in _settings(fields):
            if (name, node) not in seen:
                seen.add((name, node))
                label = f"{service}/{name}"
                yield from judge_expanded(source, name, value, line(node), COMPOSE, label)
        for file in items(fields.get("env_file")):
            if not follow(text(mapping(file).get("path", file))):
                source.skip("env_file that is missing or outside the folder")


def _services(document: Node) -> list[tuple[str, Fields]]:
    top = mapping(document)
    if "services" in top:
        return [(name, mapping(node)) for name, node in mapping(top["services"]).items()]
    # The format's first version has its services at the top.
    entries = ((name, mapping(node)) for name, node in top.items())
    return [(name, fields) for name, fields in entries if fields.keys() & {"image", "build"}]


def _settings(service: Fields) -> Iterator[Variable]:
    yield from _variables(service.get("environment"))
    yield from _variables(mapping(service.get("build")).get("args"))
    for key in ("entrypoint", "command"):
        command = " ".join(map(text, items(service.get(key))))
        urls = [(key, url) for url in URL_WITH_LOGIN.findall(command)]
        for name, value in secret_options(command) + urls:
            yield name, value, service[key]


def _variables(block: Node | None) -> Iterator[Variable]:
    if isinstance(block, MappingNode):
        for name, node in mapping(block).items():
            yield name, text(node), node
    else:
        for node in items(block):
            name, _, value = text(node).partition("=")
            yield name, value, node
