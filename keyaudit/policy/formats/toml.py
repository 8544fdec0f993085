"""keyaudit's own policy file: the options of `Policy(...)`, with a format version."""

import re
import tomllib
from itertools import islice
from pathlib import Path

from keyaudit.findings import KeyauditError, Location
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.options import Options, build_spec
from keyaudit.policy.presets import preset_options
from keyaudit.policy.spec import Spec

VERSION = 1
_OWN_KEYS = "|".join(k.replace("_", "[_-]") for k in Options.__annotations__ if "_" in k)


def recognises(document: Document) -> bool:
    return document.path.suffix.lower() == ".toml" or has_own_line(document)


def has_own_line(document: Document) -> bool:
    own_line = rf"(?:version[ \t]*=[ \t]*\d+[ \t]*(?:#.*)?$|(?:extends|{_OWN_KEYS})[ \t]*=)"
    return bool(document.line_of(own_line))


def read(document: Document) -> list[Spec]:
    options = _parse(document)
    known = (*Options.__annotations__, "version", "extends", "blocklist_files")
    mistakes = islice((key for key in options if key not in known), 1)
    own = {key: _locate(document, key) for key in (*known, *mistakes) if key in options}
    version = options.pop("version", None)
    if type(version) is not int or version != VERSION:
        problem = f"expected the line `version = {VERSION}`, the format that this keyaudit reads."
        raise error_at(own.get("version", document.at(1)), problem)
    files = _blocklist_paths(document, options.pop("blocklist_files", []), own)
    inherited: Options = {}
    preset = None
    if "extends" in options:
        try:
            inherited, preset = preset_options(str(options.pop("extends")))
        except KeyauditError as error:
            raise error_at(own["extends"], str(error)) from None
    merged = {**inherited, "name": document.name, **options}
    if files and isinstance(inline := merged.get("blocklist", []), list):
        lines = (line for path in files for _, line in Document.read(path).lines())
        merged["blocklist"] = [*inline, *lines]
        own.setdefault("blocklist", own["blocklist_files"])
    spec = build_spec(merged, lambda key: own.get(key, preset))
    return [spec.read_from(*files)]


def _parse(document: Document) -> dict[str, object]:
    try:
        table = tomllib.loads(document.text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else document.text.rstrip().count("\n") + 1
        problem = "expected TOML: `option = value`, each option once, with strings in quotes."
        raise error_at(document.at(line), problem) from None
    options = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name in options:
            raise error_at(_locate(document, name), "this option is given twice.")
        options[name] = value
    return options


def _locate(document: Document, key: str) -> Location:
    spellings = re.escape(key).replace("_", "[_-]")
    return document.at(document.line_of(rf"""\[*["']?{spellings}["']?[ \t]*[=.\]]"""), key)


def _blocklist_paths(document: Document, names: object, own: dict[str, Location]) -> list[Path]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise error_at(own["blocklist_files"], "blocklist_files should be a list of paths.")
    paths = [document.path.parent / name for name in names]
    if not all(path.is_file() for path in paths):
        problem = "blocklist_files should name files that exist, relative to this one."
        raise error_at(own["blocklist_files"], problem)
    return paths
