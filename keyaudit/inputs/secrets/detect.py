"""Tells what a file is from its first bytes. A list's layout is decided for the file as a whole."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from keyaudit.inputs.limits import HEAD_BYTES
from keyaudit.inputs.secrets import columns, folders, lists, tables
from keyaudit.inputs.secrets.records import Format, OpaqueError, UnrecognisedError, encrypted
from keyaudit.inputs.tables import CODE_FENCE, OLE_SIGNATURE

SAMPLE_LINES = 1000
SAMPLE_WIDTH = 1000
TABLE_SUFFIXES = (".csv", ".tsv")
KDBX = b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5"
# What a file is, and what to do about it.
REFUSALS = {
    b"\x03\xd9\xa2\x9a\x65": ("a KeePass 1 database", "Export it as CSV."),
    b"7z\xbc\xaf": ("a 7z archive", "Unpack it first."),
    b"Rar!\x1a": ("a RAR archive", "Unpack it first."),
    b"\x28\xb5\x2f\xfd": ("compressed with zstd", "Unpack it, or pipe it in."),
    OLE_SIGNATURE: ("an old or encrypted workbook", "Save it as xlsx or CSV."),
    b"%PDF-": ("a PDF", "Export the secrets as CSV."),
}
CIPHERTEXTS = (b"-----BEGIN PGP MESSAGE", b"age-encryption.org/", b"Salted__", b"$ANSIBLE_VAULT;")
ENCRYPTED_SUFFIXES = (".age", ".dash", ".gpg", ".pgp")
CONTROLS = re.compile("[\0-\x08\x0e-\x1a\x7f]")

JSON = re.compile(r'\s*(//.*\s*)*+(\{\s*("[^"\n]*"\s*:|\}\s*\Z)|\[\s*(\{\s*["}]|\]\s*\Z))')
MARKUP = re.compile(r"\s*<(\?xml\s|!--|!DOCTYPE\s|html[ >]|KeePassFile|pwlist)", re.IGNORECASE)
KEEPASS = re.compile(r"<(KeePassFile|pwlist)[\s>]|<!DOCTYPE KEEPASSX_DATABASE")
SECRET_KIND = re.compile(r"""\bkind["']?[ \t]*:\s*["']?(Secret|SecretList)\b""", re.IGNORECASE)
MANIFEST = re.compile(r"""(^|[{,])[ \t]*["']?apiVersion["']?[ \t]*:""", re.MULTILINE)
SERVICES = re.compile(r"""^["']?services["']?[ \t]*:[ \t]*($|[#{&])""", re.MULTILINE)
YAML_LINE = re.compile(r"\s*(- )?[\w.-]+:( .*)?|\s*- .*|---")
ASSIGNMENT = re.compile(
    r"\s*((export|declare -x)\s+)?"
    r"([A-Z][A-Z0-9]*_[A-Z0-9_]*\s*=.*|[A-Za-z_][\w.-]*\s*=(?!=|\s*$).*)"
    r"|[A-Z][A-Z0-9]*_[A-Z0-9_]*: .*"
)
COMPOSE_NAME = re.compile(r"docker-compose.*\.ya?ml")
PADDED_COUNT = re.compile(r"(?=[ 0-9]{7}( |$)) +[0-9]+( .*)?")
JOHN_LINE = re.compile(r"(\$(?!krb5asrep\$[^:]*@)[\w-]+\$[^:\s]{8,}|\{\w+\}[^:\s]{16,}):.*")
HASHCAT_LINE = re.compile(r"(\S*?[:$*#])?(\*?[0-9A-Fa-f]{16,}+|\$\w+\$[^:\s]{20,}+):.*")
HASH_LINE = re.compile(
    r"([^:\s]*:)?\$\w{1,12}\$[^:\s]{20,}(:[0-9]*:[0-9]*:[0-9:]*)?"
    r"|[^:]*:[0-9]+:[0-9A-Fa-f]{32}:[0-9A-Fa-f]{32}:.*"
    r"|[^:\s]+:[*!x]+(:[0-9]*){2}:.*"
    r"|(?=[0-9]*[A-F])[0-9A-F]{27,40}:[0-9]+"  # Pwned Passwords. Potfiles use small letters.
)
PAIR = re.compile(
    rf"({lists.SITE.pattern})?[\w.@+\\$' -]{{1,128}}:(?!//).*"
    rf"|{lists.ADDRESS_FIRST.pattern}[^;|\t ]+|{lists.JOHN_SUMMARY.pattern}"
)
LABELLED_PASSWORD = re.compile(r"\s*password: +\S.*", re.IGNORECASE)
# Each line holds more than its password, and whole lines would pass as very strong.
OTHER_STORES = re.compile(r"[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials")


class Head:
    """The start of a file. Its name settles only what the content leaves open."""

    def __init__(self, data: bytes, path: str) -> None:
        self.data, self.path = data, path
        self.name = folders.unpacked_name(path)
        self.suffix = self.name.suffix.lower()
        self.encoding = json.detect_encoding(data)  # UTF-8, 16 or 32, from the first four bytes.
        self.text = data.decode(self.encoding, "replace")
        lines = self.text.replace("\r\n", "\n").split(lists.line_end(self.text))
        self.lines = [line[:SAMPLE_WIDTH] for line in lines if line.strip()][:SAMPLE_LINES]


def check_readable(head: Head) -> None:
    for signature, (what, advice) in REFUSALS.items():
        if head.data.startswith(signature):
            raise OpaqueError(head.path, what, advice)
    if head.data.lstrip().startswith(CIPHERTEXTS) or head.suffix in ENCRYPTED_SUFFIXES:
        raise encrypted(head.path)
    if _is_binary(head):
        raise OpaqueError(head.path, "a binary file", "keyaudit reads exports, lists and settings.")
    if not head.lines and len(head.data) < HEAD_BYTES:
        raise UnrecognisedError(head.path, "empty")


def detect(head: Head) -> Format:
    text, lines, path = head.text, head.lines, head.path
    if not lines:
        return Format.PLAIN
    named_dotenv = folders.DOTENV_NAME.fullmatch(head.name.name)
    if not (named_dotenv or JSON.match(text)) and tables.has_password_column(text, path):
        return Format.TABLE
    if OTHER_STORES.fullmatch(head.name.name):
        raise OpaqueError(path, "a store of an unsupported kind", "Pipe in its passwords alone.")
    if CODE_FENCE.match(text):
        raise OpaqueError(path, "inside a Markdown code fence", "Remove the fence.")
    if structured := _structured(head):
        return structured
    settings = [line for line in lines if not line.lstrip().startswith("#")]
    yaml_suffix = head.suffix in (".yaml", ".yml")
    if (named_dotenv and not yaml_suffix) or _share(ASSIGNMENT, settings) > 0.5:
        return Format.DOTENV
    indented = any(line.startswith("  ") for line in settings)
    if yaml_suffix or (indented and _share(YAML_LINE, settings) > 0.5):
        raise UnrecognisedError(path, "YAML, but neither a Kubernetes Secret nor a Compose file")
    if _share(LABELLED_PASSWORD, lines) >= max(0.05, 1.5 / len(lines)):
        raise UnrecognisedError(path, "labelled notes", "Put the passwords in a table or a list.")
    if (layout := _list_layout(lines, path)) is not Format.PLAIN:
        return layout
    if head.suffix == ".json" and text.lstrip().startswith(("{", "[")):
        return Format.JSON
    headed = head.suffix in TABLE_SUFFIXES and lines[0].strip('" ').casefold() in columns.PASSWORD
    if headed or tables.is_old_dashlane(text):
        return Format.TABLE
    if _is_table(lines, head.suffix):
        raise tables.no_password_column(path)
    return Format.PLAIN


def check_likely(head: Head, format: Format) -> None:
    """Refuse a file of a folder that merely can be read as a list or as settings."""
    if format is Format.DOTENV:
        likely = folders.may_be_dotenv(head.name, head.lines)
    elif format in (Format.PLAIN, Format.WITH_COUNT, Format.USER_PASSWORD):
        likely = folders.may_be_list(head.name, lists.passwords(head.lines, format))
    else:
        return
    if not likely:
        raise UnrecognisedError(head.path, "other text")


def _is_binary(head: Head) -> bool:
    controls, undecoded = len(CONTROLS.findall(head.text)), head.text.count("\ufffd")
    if not head.encoding.startswith("utf-8"):
        controls += undecoded  # Only UTF-8 lists have stray lines in other encodings.
    return 50 * controls > len(head.text) and (controls > 3 or undecoded > 0)


def _structured(head: Head) -> Format | None:
    text = head.text.replace("\r", "\n")
    if MARKUP.match(text):
        if not KEEPASS.search(text):
            raise UnrecognisedError(head.path, "XML or HTML of no known export")
        return Format.KEEPASS_XML
    if JSON.match(text):
        # kubectl writes these first, but a vault's notes may hold them too.
        top = re.match(r'\s*\{\s*"(apiVersion|kind|data|metadata|stringData|type)"', text)
        return Format.KUBERNETES if top and MANIFEST.search(text) else Format.JSON
    if SERVICES.search(text) or COMPOSE_NAME.fullmatch(head.name.name):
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
        _share(PADDED_COUNT, lines) >= needed
        or (len(lines) > 1 and _share(lists.COUNTED, lines) >= 0.95)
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
    return sum(bool(pattern.fullmatch(line)) for line in lines) / max(1, len(lines))
