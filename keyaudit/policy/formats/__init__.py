"""Policy files, recognised by their content. Each format is a module here."""

from pathlib import Path

from keyaudit.findings import KeyauditError
from keyaudit.policy.formats import toml
from keyaudit.policy.formats.document import Document
from keyaudit.policy.spec import Spec


def read_specs(path: Path) -> list[Spec]:
    document = Document.read(path)
    if toml.recognises(document):
        return toml.read(document)
    raise KeyauditError(f"{document.name} is in no known policy format.")


def pick_spec(specs: list[Spec], name: str | None, path: Path) -> Spec:
    chosen = [spec for spec in specs if name is None or spec.name == name]
    if len(chosen) == 1:
        return chosen[0]
    raise KeyauditError(f"{path} has no policy of that name.")
