"""Tells what a file is from its first bytes. A list's layout is decided for the file as a whole."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from keyaudit.findings import KeyauditError
from keyaudit.inputs.secrets import tables
from keyaudit.inputs.secrets.limits import HEAD_BYTES
from keyaudit.inputs.secrets.lists import COUNTED, line_end
from keyaudit.inputs.secrets.records import Format, UnrecognisedError, encrypted
from keyaudit.inputs.tables import CODE_FENCE

SAMPLE_LINES = 1000
TABLE_SUFFIXES = (".csv", ".tsv")
KDBX = b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5"
REFUSALS = {
    b"\x03\xd9\xa2\x9a\x65": "a KeePass 1 database. Export it as CSV",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"Rar!\x1a": "a RAR archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or pipe it in",
    b"\xd0\xcf\x11\xe0": "an old or encrypted workbook. Save it as xlsx or CSV",
    b"%PDF-": "a PDF, not a collection of secrets",
}
CIPHERTEXTS = (b"-----BEGIN PGP MESSAGE", b"age-encryption.org/", b"Salted__", b"$ANSIBLE_VAULT;")
ENCRYPTED_SUFFIXES = (".age", ".dash", ".gpg", ".pgp")
CONTROLS = re.compile("[\0-\x08\x0e-\x1a\x7f]")

JSON = re.compile(r'\s*(//.*\s*)*+(\{\s*("[^"\n]*"\s*:|\}\s*\Z)|\[\s*(\{\s*["}]|\]\s*\Z))')
MARKUP = re.compile(r"\s*<(\?xml\s|!--|!DOCTYPE\s|html[ >]|KeePassFile)", re.IGNORECASE)
KEEPASS = re.compile(r"<KeePassFile[\s>]")
SECRET_KIND = re.compile(r"""\bkind["']?[ \t]*:\s*["']?(Secret|SecretList)\b""", re.IGNORECASE)
MANIFEST = re.compile(r"""(^|[{,])[ \t]*["']?apiVersion["']?[ \t]*:""", re.MULTILINE)
SERVICES = re.compile(r"""^["']?services["']?[ \t]*:[ \t]*($|[#{&])""", re.MULTILINE)
YAML_LINE = re.compile(r"\s*(- )?[\w.-]+:( .*)?|\s*- .*|---")
ASSIGNMENT = re.compile(
    r"\s*(export\s+)?([A-Z][A-Z0-9]*_[A-Z0-9_]*\s*=.*|[A-Za-z_][\w.-]*\s*=(?!=|\s*$).*)"
)
DOTENV_NAME = re.compile(r"\.env([.-].+)?|.+\.env", re.IGNORECASE)
PADDED_COUNT = re.compile(r"(?=[ 0-9]{7}( |$)) +[0-9]+( .*)?")
JOHN_LINE = re.compile(r"(\$(?!krb5asrep\$[^:]*@)[\w-]+\$[^:\s]{8,}|\{\w+\}[^:\s]{16,}):.*")
HASHCAT_LINE = re.compile(r"(\S*?[:$*#])?(\*?[0-9A-Fa-f]{16,}+|\$\w+\$[^:\s]{20,}+):.*")
HASH_LINE = re.compile(
    r"([^:\s]*:)?\$\w{1,12}\$[^:\s]{20,}(:[0-9]*:[0-9]*:[0-9:]*)?"
    r"|[^:]*:[0-9]+:[0-9A-Fa-f]{32}:[0-9A-Fa-f]{32}:.*"
    r"|[^:\s]+:[*!x]+(:[0-9]*){2}:.*"
)
PAIR = re.compile(r"[\w.@+\\$' -]{1,128}:(?!//).*")


def text_encoding(head: bytes) -> str:
    """UTF-16 and UTF-32 must be known before a stream can be split into lines."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    # One stray line may start with the bytes of a mark.
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and b"\0" in head:
        return "utf-16"
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if 4 * head[high::2].count(0) > len(head) and 0 not in head[low::2]:
            return encoding
    return "utf-8-sig"


def check_readable(head: bytes, text: str, path: str) -> None:
    for signature, what in REFUSALS.items():
        if head.startswith(signature):
            raise KeyauditError(f"{path} is {what}.")
    if head.lstrip().startswith(CIPHERTEXTS) or path.lower().endswith(ENCRYPTED_SUFFIXES):
        raise encrypted(path)
    controls, undecoded = len(CONTROLS.findall(text)), text.count("\ufffd")
    if 50 * controls > len(text) and (controls > 3 or undecoded):
        raise KeyauditError(f"{path} is a binary file, not a collection of secrets.")
    if not text.strip() and len(head) < HEAD_BYTES:
        raise UnrecognisedError(path, "empty")


def detect(text: str, name: PurePath, path: str) -> Format:
    """`name` has no suffix of compression, and settles only what the content leaves open."""
    lines = sample_lines(text)
    if not lines:
        return Format.PLAIN
    suffix = name.suffix.lower()
    named_dotenv = DOTENV_NAME.fullmatch(name.name)
    if not (named_dotenv or JSON.match(text)) and tables.has_password_column(text, path):
        return Format.TABLE
    if CODE_FENCE.match(text):
        raise KeyauditError(f"{path} starts with a Markdown code fence. Remove the fence.")
    if structured := _structured(text, path):
        return structured
    settings = [line for line in lines if not line.lstrip().startswith("#")]
    if named_dotenv or _share(ASSIGNMENT, settings) > 0.5:
        return Format.DOTENV
    indented = any(line.startswith("  ") for line in settings)
    if suffix in (".yaml", ".yml") or (indented and _share(YAML_LINE, settings) > 0.5):
        raise UnrecognisedError(path, "YAML, but neither a Kubernetes Secret nor a Compose file")
    if (layout := _list_layout(lines, path)) is not Format.PLAIN:
        return layout
    if suffix == ".json" and text.lstrip().startswith(("{", "[")):
        return Format.JSON
    headed = suffix in TABLE_SUFFIXES and lines[0].strip('" ').casefold() in tables.PASSWORD
    if headed or tables.is_old_dashlane(text):
        return Format.TABLE
    if _is_table(lines, suffix):
        raise tables.no_password_column(path)
    return Format.PLAIN


def sample_lines(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").split(line_end(text))
    return [line for line in lines if line.strip()][:SAMPLE_LINES]


def _structured(text: str, path: str) -> Format | None:
    if MARKUP.match(text):
        if not KEEPASS.search(text):
            raise UnrecognisedError(path, "XML or HTML of no known export")
        return Format.KEEPASS_XML
    text = text.replace("\r", "\n")
    if JSON.match(text):
        # kubectl writes these first, but a vault's notes may hold them too.
        top = re.match(r'\s*\{\s*"(apiVersion|kind|data|metadata|stringData|type)"', text)
        return Format.KUBERNETES if top and MANIFEST.search(text) else Format.JSON
    if SERVICES.search(text):
        return Format.COMPOSE
    return Format.KUBERNETES if MANIFEST.search(text) or SECRET_KIND.search(text) else None


def _list_layout(lines: Sequence[str], path: str) -> Format:
    needed = 0.8 if len(lines) < 20 else 0.6
    if _share(HASH_LINE, lines) >= needed:
        raise UnrecognisedError(path, "a list of hashes", "keyaudit rates plain text only.")
    if _share(JOHN_LINE, lines) >= needed:
        return Format.JOHN
    if _share(HASHCAT_LINE, lines) >= needed:
        return Format.HASHCAT
    spaced = [line for line in lines if not line.isdecimal()]  # A PIN is not a count.
    if 2 * len(spaced) > len(lines) and (
        _share(PADDED_COUNT, lines) >= needed or (len(lines) > 1 and _share(COUNTED, lines) >= 0.95)
    ):
        return Format.WITH_COUNT
    return Format.USER_PASSWORD if _share(PAIR, lines) >= needed else Format.PLAIN


def _is_table(lines: Sequence[str], suffix: str) -> bool:
    """Whole rows would be rated as very strong passwords, so a table must not pass for a list."""
    for separator in ",;\t|":
        widths = Counter(line.count(separator) for line in lines)
        width, rows = widths.most_common(1)[0]
        if suffix in TABLE_SUFFIXES:
            if 2 * widths[0] < len(lines) or (lines[0].count(separator) > 1 and len(lines) < 4):
                return True
        elif width and rows > 2 and rows >= 0.8 * len(lines):
            return True
        ragged = len(lines) - widths[0] - widths[1]
        if ragged > 2 and 2 * ragged > len(lines):
            return True
    return False


def _share(pattern: re.Pattern[str], lines: Sequence[str]) -> float:
    return sum(bool(pattern.fullmatch(line[:1000])) for line in lines) / max(1, len(lines))
