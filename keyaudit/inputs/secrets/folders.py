"""Which files of a folder or an archive may hold secrets. The name lists are model-written.

Any text reads as a list and much of it as settings, so a file that the user did not name must show
by its name or by its lines that it is one.
"""
# ruff: noqa: SIM905

import re
from collections.abc import Sequence
from pathlib import PurePath

from keyaudit.inputs.walk import TOOL_FOLDER, is_tool_folder

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
OTHER_SUFFIXES = frozenset(
    # Code and its settings.
    "bash bat c cc cfg cjs cmake conf cpp cs css dart erb ex exs go gradle h hcl hpp in ini ipynb "
    "j2 java jinja js jsx kt lark less lock lua m map mjs mk mod php pl proto ps1 pxd py pyi pyx r "
    "rb rs scala scss sh sql sum svelte swift tf toml tpl ts tsx typed vue zsh "
    # Documents, media and keys.
    "adoc avif bmp cer crt der diff doc docx eot gif htm html ico jks jpeg jpg key log md mdx mov "
    "mp3 mp4 odt ogg otf p12 patch pdf pem pfx png po pptx pub rst rtf svg tex tiff ttf wav webm "
    "webp woff woff2 "
    # Built files.
    "a class dll dylib exe jar mo o pyc pyd so wasm whl".split()
)
OTHER_NAMES = re.compile(
    r"(authors|changelog|changes|codeowners|constraints|containerfile|contributors|copying"
    r"|dockerfile|gemfile|jenkinsfile|licen[cs]e|makefile|notice|procfile|readme|requirements"
    r"|robots|runtime|top_level|version)([-_]\w+)?(\.txt)?|dockerfile\..*|cmakelists\.txt"
    r"|.*-keyring\.gpg|thumbs\.db|\._.*|\.ds_store"
    r"|\.(\w*ignore|gitattributes|gitmodules|editorconfig|mailmap|nvmrc|[\w-]+-versions?)",
    re.IGNORECASE,
)
STORE_NAME = re.compile(
    r"pass(word|wort|wd|phrase)|bitwarden|dashlane|(kee|last|nord|proton ?|en)pass|credential"
    r"|(?<![a-z])(combos?|cracked|creds|leaks?|logins|pass|pwds?|pws?|secrets?|vault)(?![a-z])"
    r"|\.(1pif|1pux|env|kdbx?|netrc|pgpass|pot|potfile|psafe3)$",
    re.IGNORECASE,
)
DOTENV_NAME = re.compile(r"\.(flask)?env(rc|[._-].+)?|.+\.env(\.\w+)?", re.IGNORECASE)
SETTINGS_NAME = re.compile(r"env([._-].+)?|application.*\.properties", re.IGNORECASE)
LIST_SUFFIXES = (".csv", ".dic", ".dict", ".list", ".lst", ".pot", ".potfile", ".pwd", ".txt")
VAGUE_SUFFIXES = ("", ".bak", ".dat", ".old", ".out", ".text")
# Sentences, headers, columns, comments, templates, code and requirements.
WRITING = re.compile(
    r"[,.:;] |^# |^\s{2,}\D*$|\S( {2,}|\t)\S| .* .* .*[,.:;]$|\{[{%] | = |[=<>]=[0-9]|^-----"
)
# A word with no sign of being a path, a URL, a number or markup; or a passphrase.
BARE_SECRET = re.compile(
    r"(?!.*/.*[/.]|[-+]?[0-9]*\.[0-9]|<.*>$)[^\s，。]{3,128}|[a-z]+( [a-z]+){2,9}"
)
CAPITALS_ASSIGNED = re.compile(r"\s*(export\s+)?[A-Z][A-Z0-9_]*=")
# The one member that holds a manager's entries. The others are attachments, cards and notes.
VAULT_MEMBERS = ("export.data", "data.csv", "data.json", "data.pgp", "credentials.csv")


def unpacked_name(path: str) -> PurePath:
    name = PurePath(path)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSED_SUFFIXES else name


def why_foreign(path: str) -> str | None:
    """Why a file is left alone, if its name says so. `path` starts below the folder or archive."""
    name = unpacked_name(path)
    if any(map(is_tool_folder, name.parts[:-1])):
        return TOOL_FOLDER
    if name.suffix.lower()[1:] in OTHER_SUFFIXES or OTHER_NAMES.fullmatch(name.name):
        return "code, a document or media"
    return None


def named_as_store(name: PurePath) -> bool:
    return bool(STORE_NAME.search(name.name) or DOTENV_NAME.fullmatch(name.name))


def may_be_list(name: PurePath, secrets: Sequence[str]) -> bool:
    """`secrets` are what the file's first lines would give as a list."""
    if not _is_plain_text(name):
        return False
    if named_as_store(name) or name.parent.name.lower() in ("secrets", ".secrets"):
        return 3 * sum(bool(WRITING.search(secret)) for secret in secrets) <= len(secrets)
    if any(secret.startswith(("# ", "-----BEGIN ")) for secret in secrets[:1]):
        return False
    bare = sum(bool(BARE_SECRET.fullmatch(secret)) for secret in secrets)
    if name.suffix.lower() in LIST_SUFFIXES:
        return bare >= 0.8 * len(secrets)
    # Lists of words, names and files seldom have digits.
    numbered = sum(any(map(str.isdigit, secret)) for secret in secrets)
    return len(secrets) >= 10 and bare >= 0.8 * len(secrets) and 4 * numbered >= len(secrets)


def may_be_dotenv(name: PurePath, lines: Sequence[str]) -> bool:
    if DOTENV_NAME.fullmatch(name.name) or SETTINGS_NAME.fullmatch(name.name):
        return True
    if not _is_plain_text(name) or lines[0].startswith("#!"):
        return False
    settings = (line for line in lines if not line.lstrip().startswith("#"))
    return named_as_store(name) or all(map(CAPITALS_ASSIGNED.match, settings))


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


def _is_plain_text(name: PurePath) -> bool:
    suffix = name.suffix.lower()
    return suffix in LIST_SUFFIXES or suffix in VAGUE_SUFFIXES or suffix[1:].isdecimal()
