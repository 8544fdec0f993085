"""Compose files."""

from collections.abc import Callable, Iterator

from yaml import MappingNode, Node

from keyaudit.inputs.secrets.interpolation import COMPOSE, judge_expanded
from keyaudit.inputs.secrets.records import Entry, Source, UnrecognisedError
from keyaudit.inputs.secrets.yaml_nodes import documents, items, line, mapping, text


def read_compose(content: str, source: Source, follow: Callable[[str], bool]) -> Iterator[Entry]:
    """`follow` is given each `env_file`, and says whether that file will be read."""
    services = [
        (name, mapping(service))
        for document in documents(content, source.path)
        for name, service in mapping(mapping(document).get("services")).items()
    ]
    if not services:
        raise UnrecognisedError(source.path, "YAML without Compose services")
    source.read_as = "Compose file"
    seen: set[Node] = set()  # What services share through an alias is written once.
    for service, fields in services:
        for block in (fields.get("environment"), mapping(fields.get("build")).get("args")):
            for name, value, node in () if block in seen else _variables(block):
                if node not in seen:
                    seen.add(node)
                    label = f"{service}/{name}"
                    yield from judge_expanded(source, name, value, line(node), COMPOSE, label)
            seen.update([block] if block else [])
        for file in items(fields.get("env_file")):
            if not follow(text(mapping(file).get("path", file))):
                source.skip("env_file that is missing or outside the folder")


def _variables(block: Node | None) -> Iterator[tuple[str, str, Node]]:
    if isinstance(block, MappingNode):
        for name, node in mapping(block).items():
            yield name, text(node), node
    else:
        for node in items(block):
            name, _, value = text(node).partition("=")
            yield name, value, node
