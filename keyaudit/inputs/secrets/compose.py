"""Compose files."""

import re
from collections.abc import Callable, Iterator

from yaml import MappingNode, Node

from keyaudit.inputs.secrets.interpolation import COMPOSE, judge_expanded
from keyaudit.inputs.secrets.records import Entry, Source, UnrecognisedError
from keyaudit.inputs.secrets.yaml_nodes import documents, items, line, mapping, text

Fields = dict[str, Node]
Variable = tuple[str, str, Node]  # Its name, its value, and where it is written.

SECRET_OPTION = re.compile(
    r"(?<![\w-])(--(?:[\w.-]{0,80}(?:password|secret|token)|pass|requirepass|masterauth))"
    r"""(?:=| +(?!-))(?:"([^"]*)"|'([^']*)'|([^\s"']+))"""
)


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
    if command := service.get("command"):
        for name, *forms in SECRET_OPTION.findall(" ".join(map(text, items(command)))):
            yield name, "".join(forms), command


def _variables(block: Node | None) -> Iterator[Variable]:
    if isinstance(block, MappingNode):
        for name, node in mapping(block).items():
            yield name, text(node), node
    else:
        for node in items(block):
            name, _, value = text(node).partition("=")
            yield name, value, node
