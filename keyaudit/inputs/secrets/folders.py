"""Which files of a folder or an archive are worth opening. The name lists are model-written."""
# ruff: noqa: SIM905

import re
from collections.abc import Sequence
from pathlib import PurePath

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
# The one member that holds a manager's entries. The others are attachments, cards and notes.
VAULT_MEMBERS = ("export.data", "data.json", "data.pgp", "credentials.csv")


def why_foreign(path: PurePath) -> str | None:
    """Why a file that the user did not name is left alone, if its name says so."""
    if TOOL_FOLDERS.intersection(path.parts):
        return "a tool's folder"
    suffix = path.suffix.lower().removeprefix(".")
    if suffix != "env" and (suffix in OTHER_SUFFIXES or OTHER_NAMES.fullmatch(path.name)):
        return "code, a document or media"
    return None


def is_prose(lines: Sequence[str]) -> bool:
    """Whether a file that would be a plain list is more likely notes. Passphrases are not."""
    sentences = [line for line in lines if line.count(" ") > 2 and re.search(r"[,.:;]( |$)", line)]
    return 3 * len(sentences) > len(lines)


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
