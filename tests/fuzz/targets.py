"""Each reader as a function of a file. It may refuse the file, but only by KeyauditError."""

from contextlib import suppress

from keyaudit.findings import KeyauditError
from keyaudit.inputs.frequencies import read_frequencies
from keyaudit.inputs.samples import parse_samples
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.keys.keyfiles.reader import Contents, read_key_file
from keyaudit.keys.samples.reader import Selection, read_tokens
from keyaudit.measures.gain.report import gain_report
from keyaudit.policy import Policy


def policies(path):
    for policy in Policy.load_all(path)[:3]:
        policy.accepts("Summer2027!")
        policy.keyspace(min(policy.min_length, 12))


# The file name, where a reader goes by it, and the reader.
TARGETS = {
    "policy": ("policy", policies),
    "secrets": ("export", lambda path: list(Reader().read([path]))),
    "dotenv": (".env", lambda path: list(Reader().read([path]))),
    "yaml": ("compose.yaml", lambda path: list(Reader().read([path]))),
    "tokens": ("tokens", lambda path: read_tokens(path.read_bytes(), "tokens", Selection())),
    "keyfile": ("key", lambda path: read_key_file(path.read_bytes(), "key", Contents())),
    "counts": ("counts", lambda path: read_frequencies(str(path), None, False)),
    "table": ("table", lambda path: gain_report(path, "y", tree_depth=2)),
    "noise": ("noise", lambda path: parse_samples(path.read_bytes() * 100, 8, "auto", "noise")),
}


def feed(target, data, folder):
    name, read = TARGETS[target]
    path = folder / name
    path.write_bytes(data)
    with suppress(KeyauditError):
        read(path)
