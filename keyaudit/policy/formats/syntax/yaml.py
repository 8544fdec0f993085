"""YAML, as CloudFormation templates, Keycloak's operator and the AWS tools write it."""

from typing import TYPE_CHECKING

from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.record import UNKNOWN, Record

if TYPE_CHECKING:
    from yaml import Node

_SIGNS = (
    r"(?:[Pp]asswordPolicy|MinimumPasswordLength|bruteForceProtected)[ \t]*:",
    r"Type:[ \t]*\W?AWS::Cognito::UserPool\b",
)


def recognises(document: Document) -> bool:
    return bool(document.line_of("|".join(_SIGNS)))


def parse(document: Document) -> object:
    """Each mapping becomes a Record and each scalar text. `!Ref X` is read as `Ref: X`."""
    from yaml import ScalarNode, SequenceNode

    from keyaudit.inputs.secrets import yaml_nodes

    converted: dict[Node, object] = {}

    def convert(node: "Node") -> object:
        if node not in converted:
            converted[node] = UNKNOWN  # So that a node which holds itself comes to an end.
            converted[node] = convert_afresh(node)
        return converted[node]

    def convert_afresh(node: "Node") -> object:
        record = Record(document)
        if node.tag == "!Ref":
            record.put("Ref", yaml_nodes.text(node), document.at(yaml_nodes.line(node)))
        elif node.tag.startswith("!"):
            return UNKNOWN
        elif isinstance(node, ScalarNode):
            return yaml_nodes.text(node) or None
        elif isinstance(node, SequenceNode):
            return [convert(item) for item in yaml_nodes.items(node)]
        for key, value in yaml_nodes.mapping(node).items():
            record.put(key, convert(value), document.at(yaml_nodes.line(value), key))
        return record

    roots = [convert(root) for root in yaml_nodes.documents(document.text, document.name)]
    return roots[0] if len(roots) == 1 else roots
