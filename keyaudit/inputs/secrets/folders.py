"""Which files of a folder or an archive are worth opening. The name lists are model-written."""
# ruff: noqa: SIM905

import re
from collections.abc import Sequence
from pathlib import PurePath

TOOL_FOLDER = "a tool's folder"
TOOL_FOLDERS = frozenset(
    ".git .hg .svn .mypy_cache .pytest_cache .ruff_cache .terraform .tox .venv __MACOSX "
    "__pycache__ node_modules site-packages".split()
)
OTHER_SUFFIXES = frozenset(
    # Code and its settings.
    "bash bat c cc cfg cjs cmake conf cpp cs css dart ex exs go gradle h hcl hpp in ini ipynb j2 "
    "java jinja js jsx kt lark less lock lua m map mjs mk mod php pl proto ps1 py pyi r rb rs "
    "scala scss sh sql sum svelte swift tf toml tpl ts tsx typed vue zsh "
    # Documents, media and keys.
    "adoc avif bmp crt diff doc docx eot gif htm html ico jpeg jpg key log md mdx mov mp3 mp4 odt "
    "ogg otf patch pdf pem png po pptx pub rst rtf svg tex tiff ttf wav webm webp woff woff2 "
    # Built files.
    "a class dll dylib exe jar mo o pyc pyd so wasm whl".split()
)
OTHER_NAMES = re.compile(
    r"(authors|changelog|changes|codeowners|constraints|containerfile|contributors|copying"
    r"|dockerfile|gemfile|jenkinsfile|licen[cs]e|makefile|notice|procfile|readme|requirements"
    r"|robots|runtime|version)(-\w+)?(\.txt)?|dockerfile\..*|cmakelists\.txt"
    r"|thumbs\.db|\._.*|\.ds_store"
    r"|\.(\w*ignore|gitattributes|gitmodules|editorconfig|mailmap|nvmrc|[\w-]+-versions?)",
    re.IGNORECASE,
)
LIST_SUFFIXES = frozenset(
    ["", *".bak .csv .dat .dic .dict .list .lst .old .out .pot .potfile .pwd .text .txt".split()]
)
# Sentences, headers, comments, code and requirements. A passphrase has spaces, but none of these.
WRITING = re.compile(r"[,.:;] |^# |^\s{2,}\D*$| .* .* .*[,.:;]$| = |[=<>]=[0-9]")
# The one member that holds a manager's entries. The others are attachments, cards and notes.
VAULT_MEMBERS = ("export.data", "data.json", "data.pgp", "credentials.csv")


def is_tool_folder(name: str) -> bool:
    return name in TOOL_FOLDERS or name.endswith((".dist-info", ".egg-info"))


def why_foreign(path: PurePath) -> str | None:
    """Why a file that the user did not name is left alone, if its name says so."""
    if any(map(is_tool_folder, path.parts[:-1])):
        return TOOL_FOLDER
    suffix = path.suffix.lower().removeprefix(".")
    if suffix != "env" and (suffix in OTHER_SUFFIXES or OTHER_NAMES.fullmatch(path.name)):
        return "code, a document or media"
    return None


def may_be_list(name: PurePath, lines: Sequence[str]) -> bool:
    """Any text reads as a list, so one that the user did not name must also look like one."""
    if name.suffix.lower() not in LIST_SUFFIXES and not name.suffix[1:].isdecimal():
        return False
    if lines and lines[0].startswith("#!/"):
        return False
    return 3 * sum(bool(WRITING.search(line[:1000])) for line in lines) <= len(lines)


def vault_member(names: Sequence[str]) -> str | None:
    """The member to read, if the archive is a password manager's export."""
    paths = [PurePath(name) for name in names]
    marked = any(
        path.name in ("export.attributes", "securenotes.csv")
        or path.parts[:1] in (("attachments",), ("Proton Pass",))
        for path in paths
    )
    found = [name for name, path in zip(names, paths, strict=True) if path.name in VAULT_MEMBERS]
    return min(found, key=lambda name: name.count("/")) if marked and found else None
