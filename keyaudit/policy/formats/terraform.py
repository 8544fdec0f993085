"""Terraform's resources for AWS IAM and Cognito. Literals, variables and locals resolve."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats import aws
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import Record
from keyaudit.policy.spec import Spec

if TYPE_CHECKING:
    from lark import Tree

IAM = "aws_iam_account_password_policy"
COGNITO = "aws_cognito_user_pool"
MOST_HOPS = 20
_META = ("count", "for_each", "provider", "depends_on")
_KEYS = {
    IAM: aws.Keys(
        "minimum_password_length",
        (
            "require_lowercase_characters",
            "require_uppercase_characters",
            "require_numbers",
            "require_symbols",
        ),
        "password_reuse_prevention",
        "max_password_age",
        ("allow_users_to_change_password", "hard_expiry", *_META),
    ),
    COGNITO: aws.Keys(
        "minimum_length",
        ("require_lowercase", "require_uppercase", "require_numbers", "require_symbols"),
        "password_history_size",
        harmless=("temporary_password_validity_days",),
    ),
}
_UNKNOWN = object()


@dataclass
class _Expression:
    tree: "Tree[Any]"
    source: Location


@dataclass
class _Block:
    labels: tuple[str, ...]
    source: Location
    attributes: dict[str, _Expression] = field(default_factory=dict)
    blocks: list["_Block"] = field(default_factory=list)


def recognises(document: Document) -> bool:
    return bool(document.line_of(rf'resource\s+"?(?:{IAM}|{COGNITO})\b"?\s'))


def read(document: Document) -> list[Spec]:
    root = _parse(document)
    module = _Module(document, root)
    resources = (b for b in root.blocks if b.labels[0] == "resource" and len(b.labels) == 3)
    return [_read_resource(b, document, module) for b in resources if b.labels[1] in _KEYS]


def _read_resource(resource: _Block, document: Document, module: "_Module") -> Spec:
    _, kind, label = resource.labels
    keys, attributes = _KEYS[kind], resource.attributes
    if kind == COGNITO:
        inner = {block.labels: block for block in resource.blocks}
        if dynamic := inner.get(("dynamic", "password_policy")):
            attributes = {k: v for block in dynamic.blocks for k, v in block.attributes.items()}
        else:
            attributes = inner.get(("password_policy",), _Block((), resource.source)).attributes
    record, notes = Record(document), Draft("", "")
    unresolved = {}
    for key, expression in attributes.items():
        if key in keys.harmless:
            continue
        value, source = module.resolve(expression, notes)
        if value is _UNKNOWN:
            unresolved[key] = expression.source
        record.put(
            key, None if value is _UNKNOWN else value, Location(source.path, source.line, key)
        )
    if keys.length in unresolved:  # AWS takes no shorter minimum, so this is a lower bound.
        record.put(keys.length, 6, Location(name="unknown, and at least 6"))
    draft = (aws.read_iam if kind == IAM else aws.read_cognito)(record, keys, f"{kind}.{label}")
    draft.findings += notes.findings
    draft.files += module.files
    for key, source in unresolved.items():
        draft.leave_out(f"{key} is an expression whose value is unknown", source)
        if key in (keys.history, keys.max_age):
            del draft.settings["history" if key == keys.history else "max_age_days"]
        else:
            draft.unknown.add("length" if key == keys.length else "composition")
    for key in ("count", "for_each"):
        if switch := resource.attributes.get(key):
            if module.resolve(switch, notes)[0] == "0":
                draft.active = False
                draft.flag(traps.NOT_ENFORCED, "count is 0, so it is not created", switch.source)
            else:
                draft.flag(traps.ASSUMED, "the resource is taken to be created", switch.source)
    return draft.finish()


class _Module:
    """The variables and locals of the files in one folder, read when first needed."""

    def __init__(self, document: Document, root: _Block) -> None:
        self._document, self._root = document, root
        self._names: dict[tuple[str, ...], _Expression] | None = None
        self.files: list[Path] = []

    def resolve(self, expression: _Expression, notes: Draft) -> tuple[object, Location]:
        """A literal as text, None for null, or _UNKNOWN; and where it stands."""
        path: tuple[str, ...] = ()
        for _ in range(MOST_HOPS):
            tree = _unwrapped(expression.tree)
            if reference := _reference(tree):
                target = self._lookup(reference[:2])
                if target and reference[0] == "var":
                    message = f"var.{reference[1]} is taken from here; callers can override it"
                    notes.flag(traps.ASSUMED, message, target.source)
                path = reference[2:] + path
            elif path:
                target, path = _member(tree, path[0], expression.source), path[1:]
            else:
                return _literal(tree), expression.source
            if target is None:
                break
            expression = target
        return _UNKNOWN, expression.source

    def _lookup(self, name: tuple[str, ...]) -> _Expression | None:
        if self._names is None:
            self._names = dict(self._definitions())
        return self._names.get(name)

    def _definitions(self) -> Iterator[tuple[tuple[str, ...], _Expression]]:
        """Weakest first, as Terraform ranks them."""
        for root in (*self._neighbours("*.tf"), self._root):
            for block in root.blocks:
                if block.labels == ("locals",):
                    yield from ((("local", key), value) for key, value in block.attributes.items())
                elif block.labels[0] == "variable" and "default" in block.attributes:
                    yield ("var", block.labels[-1]), block.attributes["default"]
        for root in (*self._neighbours("terraform.tfvars"), *self._neighbours("*.auto.tfvars")):
            yield from ((("var", key), value) for key, value in root.attributes.items())

    def _neighbours(self, pattern: str) -> Iterator[_Block]:
        own = self._document.path
        for path in sorted(own.parent.glob(pattern)) if own.is_file() else ():
            if path != own and path.is_file():
                self.files.append(path)
                yield _parse(Document.read(path))


def _parse(document: Document) -> _Block:
    import hcl2
    from lark.exceptions import LarkError

    try:
        body = hcl2.parses_to_tree(document.text + "\n").children[0]
        return _block(("",), body, document)
    except (LarkError, RecursionError) as error:
        line = getattr(error, "line", None)
        raise error_at(document.at(line), "expected Terraform (HCL) syntax.") from None


def _block(labels: tuple[str, ...], body: "Tree[Any]", document: Document) -> _Block:
    block = _Block(labels, document.at(None))
    for item in _subtrees(body):
        *head, last = _subtrees(item)
        if item.data == "block":
            block.blocks.append(_block(tuple(map(_text, head)), last, document))
        elif item.data == "attribute":
            key = _text(head[0])
            block.attributes[key] = _Expression(last, document.at(item.meta.line, key))
    return block


def _subtrees(tree: "Tree[Any]") -> list["Tree[Any]"]:
    return [c for c in tree.children if hasattr(c, "data") and c.data != "new_line_or_comment"]


def _text(tree: "Tree[Any]") -> str:
    return "".join(tree.scan_values(lambda token: token is not None)).strip().strip('"')


def _unwrapped(tree: "Tree[Any]") -> "Tree[Any]":
    """Without brackets, or the quotes of "${...}"."""
    wrappers = ("expr_term", "string", "string_part", "interpolation")
    while tree.data in wrappers and len(inner := _subtrees(tree)) == 1:
        tree = inner[0]
    return tree


def _reference(tree: "Tree[Any]") -> tuple[str, ...]:
    names: tuple[str, ...] = ()
    while tree.data in ("get_attr_expr_term", "index_expr_term"):
        base, step = _subtrees(tree)
        tree, names = _unwrapped(base), (_text(_subtrees(step)[0]), *names)
    return (_text(tree), *names) if names and tree.data == "identifier" else ()


def _member(tree: "Tree[Any]", key: str, source: Location) -> _Expression | None:
    for element in _subtrees(tree) if tree.data == "object" else ():
        name, value = _subtrees(element)
        if _text(name) == key:
            return _Expression(value, Location(source.path, element.meta.line, key))
    return None


def _literal(tree: "Tree[Any]") -> object:
    if tree.data not in ("int_lit", "float_lit", "literal_value", "string_part"):
        return _UNKNOWN
    return None if _text(tree) == "null" else _text(tree)
