"""Kubernetes Secrets, in YAML or JSON."""

import base64
import re
from collections.abc import Iterator

from yaml import Node

from keyaudit.inputs.secrets.detect import SECRET_KIND
from keyaudit.inputs.secrets.records import Entry, Source, UnrecognisedError
from keyaudit.inputs.secrets.variables import CIPHERTEXT, POINTER, judge
from keyaudit.inputs.secrets.yaml_nodes import documents, is_placeholder, items, line, mapping, text

# A blank to fill in, or a variable for envsubst. Neither can be base64.
UNFILLED = re.compile(r"<[^<>]+>")
VARIABLE = re.compile(r"\$[A-Z_][A-Z0-9_]*")


def read_kubernetes(content: str, source: Source) -> Iterator[Entry]:
    secrets: dict[Node, None] = {}
    # Other manifests are often templates, which would not parse.
    for document in documents(content, source.path) if SECRET_KIND.search(content) else ():
        fields = mapping(document)
        listed = text(fields.get("kind"))
        for node in items(fields.get("items")) if listed.endswith("List") else [document]:
            if listed == "SecretList" or text(mapping(node).get("kind")).lower() == "secret":
                secrets[node] = None
            else:
                source.skip("another kind of resource")
    if not secrets:
        raise UnrecognisedError(source.path, "a manifest without a Secret")
    source.read_as = "Kubernetes Secret"
    judged: set[Node] = set()
    for secret in secrets:
        yield from _read_secret(mapping(secret), source, judged)


def _read_secret(fields: dict[str, Node], source: Source, judged: set[Node]) -> Iterator[Entry]:
    owner = text(mapping(fields.get("metadata")).get("name"))
    encoded, plain = mapping(fields.get("data")), mapping(fields.get("stringData"))
    source.skip("overridden by stringData", len(encoded.keys() & plain.keys()))
    for name, node in (encoded | plain).items():
        if node in judged:
            source.skip("alias")
            continue
        judged.add(node)
        if is_placeholder(node) or VARIABLE.fullmatch(text(node)):
            source.skip("reference")
            continue
        if not isinstance(node.value, str):
            source.reject(line(node), "is a structure, not a value")
            continue
        value = text(node) if name in plain else _decode(text(node))
        label = f"{owner}/{name}" if owner else name
        if value is None:
            source.reject(line(node), "is under data, but is not base64")
        else:
            yield from judge(source, name, value, line(node), secret=True, label=label)


def _decode(value: str) -> str | None:
    """The text in a base64 value.

    Binary data stays in base64, which is as hard to guess. It may also be a word that someone
    forgot to encode, as `changeme` is.
    """
    if CIPHERTEXT.match(value) or POINTER.fullmatch(value) or UNFILLED.fullmatch(value):
        return value
    digits = "".join(value.split())
    try:
        return base64.b64decode(digits, validate=True).decode()
    except UnicodeDecodeError:
        return digits
    except ValueError:
        return None
