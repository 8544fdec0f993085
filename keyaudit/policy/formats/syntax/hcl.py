"""Terraform's HCL. Literals, variables and locals resolve, and all else is unknown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keyaudit.findings import Location
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.record import UNKNOWN, Value

if TYPE_CHECKING:
    from lark import Tree

MOST_HOPS = 20
_OVERRIDES = ("*_override.tf", "override.tf")
_WRAPPERS = ("expr_term", "string", "string_part", "interpolation")
_LITERALS = ("int_lit", "float_lit", "literal_value", "string_part")


@dataclass
class Expression:
    tree: "Tree[Any]"
    source: Location


@dataclass
class Block:
    labels: tuple[str, ...]
    attributes: dict[str, Expression] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)


class Module:
    """One file's blocks, and the variables and locals of its folder."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.root = _parse(document)
        self.neighbours: dict[Path, Block] = {}  # Those that have been needed.

    def resolve(self, expression: Expression) -> tuple[Value[object], list[Location]]:
        """A literal as text, None for null, or UNKNOWN; and each variable met on the way."""
        path: tuple[str, ...] = ()  # The members still to be looked up.
        variables = []
        for _ in range(MOST_HOPS):
            tree = _unwrapped(expression.tree)
            if reference := _reference(tree):
                kind, name, *members = reference
                target, path = self._definition(kind, name), (*members, *path)
                if target and kind == "var":
                    variables.append(Location(target.source.path, target.source.line, name))
            elif not path:
                return Value(_literal(tree), expression.source), variables
            elif tree.data == "object":
                target, path = _members(tree, expression.source).get(path[0]), path[1:]
            else:
                break
            if target is None:
                break
            expression = target
        return Value(UNKNOWN, expression.source), variables

    def overridden(self, block: Block) -> Block:
        """With what the folder's override files replace: attributes, and inner blocks by kind."""
        for root in self._mentioning(block.labels[-1], *_OVERRIDES):
            for other in (other for other in root.blocks if other.labels == block.labels):
                replaced = {inner.labels[-1] for inner in other.blocks}
                kept = [inner for inner in block.blocks if inner.labels[-1] not in replaced]
                attributes = block.attributes | other.attributes
                block = Block(block.labels, attributes, kept + other.blocks)
        return block

    def _definition(self, kind: str, name: str) -> Expression | None:
        """The last one wins, as Terraform ranks them."""
        found = None
        for root in (
            *self._mentioning(name, "*.tf"),
            self.root,
            *self._mentioning(name, *_OVERRIDES),
        ):
            for block in root.blocks:
                if kind == "local" and block.labels == ("locals",):
                    found = block.attributes.get(name, found)
                elif kind == "var" and block.labels == ("variable", name):
                    found = block.attributes.get("default", found)
        if kind == "var":
            for root in self._mentioning(name, "terraform.tfvars", "*.auto.tfvars"):
                found = root.attributes.get(name, found)
        return found

    def _mentioning(self, name: str, *patterns: str) -> Iterator[Block]:
        """Parsing is slow, and a fault in an unrelated file should not stop the audit."""
        own = self._document.path
        if not own.is_file():
            return
        definition = re.compile(rf'(?<![\w.]){re.escape(name)}"?\s*[={{]')
        for path in (path for pattern in patterns for path in sorted(own.parent.glob(pattern))):
            if path not in self.neighbours and path != own and path.is_file():
                document = Document.read(path)
                if definition.search(document.text):
                    self.neighbours[path] = _parse(document)
            if path in self.neighbours:
                yield self.neighbours[path]


def members_of(expression: Expression) -> dict[str, Expression] | None:
    """The members of an object that is written out, alone or as the one item of a list."""
    tree = _unwrapped(expression.tree)
    if tree.data == "tuple" and len(items := _subtrees(tree)) == 1:
        tree = _unwrapped(items[0])
    return _members(tree, expression.source) if tree.data == "object" else None


def _parse(document: Document) -> Block:
    import hcl2
    from lark.exceptions import LarkError

    try:
        body = hcl2.parses_to_tree(document.text + "\n").children[0]
        return _block(("",), body, document)
    except (LarkError, RecursionError) as error:
        line = getattr(error, "line", None)
        raise error_at(document.at(line), "expected Terraform (HCL) syntax.") from None


def _block(labels: tuple[str, ...], body: "Tree[Any]", document: Document) -> Block:
    block = Block(labels)
    for item in _subtrees(body):
        *head, last = _subtrees(item)
        if item.data == "block":
            block.blocks.append(_block(tuple(map(_text, head)), last, document))
        elif item.data == "attribute":
            key = _text(head[0])
            block.attributes[key] = Expression(last, document.at(item.meta.line, key))
    return block


def _subtrees(tree: "Tree[Any]") -> list["Tree[Any]"]:
    return [c for c in tree.children if hasattr(c, "data") and c.data != "new_line_or_comment"]


def _text(tree: "Tree[Any]") -> str:
    """Without recursion, since an expression may be nested to any depth."""
    tokens: list[str] = []
    pending: list[Any] = [tree]
    while pending:
        if isinstance(item := pending.pop(), str):
            tokens.append(item)
        elif item is not None:
            pending += reversed(item.children)
    return "".join(tokens).strip().strip('"')


def _unwrapped(tree: "Tree[Any]") -> "Tree[Any]":
    """Without brackets, or the quotes of "${...}"."""
    while tree.data in _WRAPPERS and len(inner := _subtrees(tree)) == 1:
        tree = inner[0]
    return tree


def _reference(tree: "Tree[Any]") -> tuple[str, ...]:
    names: tuple[str, ...] = ()
    while tree.data in ("get_attr_expr_term", "index_expr_term"):
        base, step = _subtrees(tree)
        tree, names = _unwrapped(base), (_text(_subtrees(step)[0]), *names)
    return (_text(tree), *names) if names and tree.data == "identifier" else ()


def _members(tree: "Tree[Any]", source: Location) -> dict[str, Expression]:
    members = {}
    for element in _subtrees(tree):
        name, value = _subtrees(element)
        key = _text(name)
        members[key] = Expression(value, Location(source.path, element.meta.line, key))
    return members


def _literal(tree: "Tree[Any]") -> object:
    if tree.data not in _LITERALS:
        return UNKNOWN
    return None if _text(tree) == "null" else _text(tree)
