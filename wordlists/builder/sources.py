"""The registry packages that the model is built from. NOTICE credits each."""

import hashlib
import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

WORDLISTS = Path(__file__).parents[1]
CACHE = WORDLISTS.parent / "build/model-sources"


def _pins() -> dict[str, tuple[str, str, str]]:
    rows = (line.split() for line in written_lines("../sources.txt"))
    return {name: (registry, version, digest) for registry, name, version, digest in rows}


def written_lines(name: str) -> list[str]:
    lines = (WORDLISTS / "written" / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def written_words(name: str) -> list[str]:
    return " ".join(written_lines(name)).split()


def written_lists(name: str) -> dict[str, list[str]]:
    lines = (line.split(": ", 1) for line in written_lines(name))
    return {title: words.split() for title, words in lines}


def written_phrases(name: str) -> list[str]:
    return " | ".join(written_lines(name)).split(" | ")


def archive(package: str) -> Path:
    """The package's file, downloaded once and never installed or run."""
    registry, version, digest = _pins()[package]
    folder = CACHE / f"{package.replace('/', '-')}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        npm = ["npm", "pack", "--silent", "--ignore-scripts", f"{package}@{version}"]
        command = npm if registry == "npm" else [*pip, f"{package}=={version}"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    [path] = folder.iterdir()
    if hashlib.sha256(path.read_bytes()).hexdigest() != digest:
        raise SystemExit(f"{path} does not have the SHA-256 that sources.txt pins")
    return path


def read_all(package: str, pattern: str) -> dict[str, bytes]:
    """The package's files that match a glob, by path."""
    path = archive(package)
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            return {n: wheel.read(n) for n in sorted(wheel.namelist()) if Path(n).match(pattern)}
    with tarfile.open(path) as tar:
        names = sorted(name for name in tar.getnames() if Path(name).match(pattern))
        return {name: file.read() for name in names if (file := tar.extractfile(name))}


def read(package: str, pattern: str) -> bytes:
    [data] = read_all(package, pattern).values()
    return data


def read_lines(package: str, pattern: str) -> list[str]:
    return [line for line in read(package, pattern).decode().replace("\r", "").split("\n") if line]


def read_json(package: str, pattern: str) -> Any:
    return json.loads(read(package, pattern))
