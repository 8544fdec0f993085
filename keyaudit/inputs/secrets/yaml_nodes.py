"""YAML as nodes, which keep line numbers and leave `0123`, `no` and `12:30` as they are."""

import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_YAML_DEPTH, MAX_YAML_EXPANSION
from keyaudit.inputs.secrets.records import UnrecognisedError

TEMPLATE = re.compile(r"\{\{[-. ]|\{%[- ]|<%[-= ]")  # Helm, Jinja or ERB.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def documents(text: str, path: str) -> list[Node]:
    try:
        _check_limits(text, path)
        return list(yaml.compose_all(text, LOADER))
    except yaml.YAMLError as error:
        if TEMPLATE.search(text):
            raise UnrecognisedError(path, "a template", "Render it first.") from None
        mark = getattr(error, "problem_mark", None)
        place = f" (line {mark.line + 1})" if mark else ""
        raise KeyauditError(f"{path} is truncated or is not valid YAML{place}.") from None


def _check_limits(text: str, path: str) -> None:
    """The compiled composer recurses without a limit of its own."""
    depth = aliases = 0
    for nodes, event in enumerate(yaml.parse(text, LOADER)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_YAML_DEPTH:
            raise KeyauditError(f"{path} is nested over {MAX_YAML_DEPTH} levels deep.")
        if aliases * nodes > MAX_YAML_EXPANSION:
            raise KeyauditError(f"{path} has so many aliases that it expands past the limit.")


def mapping(node: Node | None) -> dict[str, Node]:
    """A mapping's values, with those that `<<` merges in. Any other node has none."""
    values: dict[str, Node] = {}
    pending, seen = [node], set()
    while pending:
        current = pending.pop()
        if not isinstance(current, MappingNode) or current in seen:
            continue
        seen.add(current)
        own = {text(key): value for key, value in current.value}
        pending += reversed(list(items(own.pop("<<", None))))
        for key, value in own.items():
            values.setdefault(key, value)
    return values


def items(node: Node | None) -> Iterator[Node]:
    """The items of a sequence, or else the one node."""
    if node:
        yield from node.value if isinstance(node, SequenceNode) else [node]


def text(node: Node | None) -> str:
    if not isinstance(node, ScalarNode) or (not node.style and node.value in ("~", "null")):
        return ""
    return str(node.value)


def is_placeholder(node: Node) -> bool:
    """Whether it is a template's `{{ name }}`, which YAML takes for a mapping in a mapping."""
    return isinstance(node, MappingNode) and any(isinstance(k, MappingNode) for k, _ in node.value)


def line(node: Node) -> int:
    return int(node.start_mark.line) + 1
