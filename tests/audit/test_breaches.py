import hashlib
import logging
import traceback

import pytest

from keyaudit import KeyauditError
from keyaudit.breaches import RangeApi, download, open_download, range_api

PASSWORD_SHA1 = "5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8"
PREFIX, SUFFIX = PASSWORD_SHA1[:5], PASSWORD_SHA1[5:]


def sha1(password):
    return hashlib.sha1(password.encode()).hexdigest().upper()


def corpus_lines(size):
    return sorted(f"{sha1(f'pässword{n}')}:{n + 1}" for n in range(size))


@pytest.fixture
def write(tmp_path):
    def call(text):
        path = tmp_path / "pwned.txt"
        path.write_bytes(text.encode())
        return path

    return call


@pytest.mark.parametrize("size", [1, 2, 3, 50, 1500])
@pytest.mark.parametrize(
    "layout",
    [
        "\n".join,
        lambda lines: "".join(f"{line}\r\n" for line in lines),
        lambda lines: "".join(f"\ufeff{line}\n" for line in lines),
        lambda lines: "\n\n".join(lines).lower() + "\n\n\n",
    ],
)
def test_a_file_gives_every_count_and_no_other(write, size, layout):
    corpus = open_download(write(layout(corpus_lines(size))))
    counts = corpus.counts(f"pässword{n}" for n in range(size + 200))
    assert counts == [*range(1, size + 1), *[0] * 200]


def test_hashes_need_not_be_uniform(write):
    lines = [f"{n:040X}:1" for n in range(5000)] + [f"{PASSWORD_SHA1}:7"]
    assert open_download(write("\n".join(lines))).counts(["password", "other"]) == [7, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n".join(f"{sha1(str(n))}:{999 - n}" for n in range(999)), "not in hash order"),
        ("8846F7EAEE8FB117AD06BDD830B7586C:5\n", "NTLM"),
        ("\n".join(corpus_lines(900))[:-20], "cut short"),
        ("password\n123456\n", "not a SHA-1"),
        ("", "no hashes"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_would_miss_silently_is_refused(write, text, cause):
    with pytest.raises(KeyauditError, match=cause):
        open_download(write(text))


def test_a_download_that_stopped_early_is_refused(write, monkeypatch):
    monkeypatch.setattr(download, "WHOLE_CORPUS_BYTES", 100_000)
    lines = corpus_lines(30_000)
    assert open_download(write("\n".join(lines))).counts(["pässword4"]) == [5]
    with pytest.raises(KeyauditError, match="incomplete"):
        open_download(write("\n".join(lines[:29_000])))


@pytest.mark.parametrize("name", ["5BAA6.txt", "5baa6", "5B/5BAA6.txt"])
def test_a_folder_of_ranges(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(f"{'0' * 35}:4\r\n{SUFFIX}:12\r\n".encode())
    corpus = open_download(tmp_path)
    assert corpus.counts(["password"]) == [12]
    with pytest.raises(KeyauditError, match="incomplete") as error:
        corpus.counts(["hunter2"])
    assert sha1("hunter2")[:5] not in str(error.value).upper()


def test_the_api_is_sent_each_prefix_once_with_padding(service):
    service.breached = {"password": 9, "decoy": 0}
    api = RangeApi(service.url)
    assert api.counts(["password", "decoy", "password", "other"]) == [9, 0, 9, 0]
    assert api.counts(["other"]) == [0]
    paths = sorted(path for path, _ in service.requests)
    assert paths == sorted(f"/range/{sha1(p)[:5]}" for p in ("password", "decoy", "other"))
    for _, headers in service.requests:
        assert headers["Add-Padding"] == "true"
        assert headers["User-Agent"].startswith("keyaudit/")


def test_the_count_is_told_only_on_request(service):
    service.breached = {"password": 4321}
    api = RangeApi(service.url + "/range/")
    assert api.check("password").message == "appears in known breaches"
    assert api.check("password", show=True).message == "appears in known breaches, 4,321 times"
    assert api.check("other\ud800") is None


def test_passing_failures_are_retried(service, monkeypatch):
    waits = []
    monkeypatch.setattr(range_api.time, "sleep", waits.append)
    service.breached = {"password": 2}
    cut_off = (200, {"Content-Length": 9999}, b"")
    service.script = [(429, {"Retry-After": "7"}, b""), (503, {}, b""), cut_off]
    assert RangeApi(service.url).counts(["password"]) == [2]
    assert waits == [7, 1, 2]


@pytest.mark.parametrize(
    "script",
    [
        [(404, {}, b"")],
        [(302, {"Location": "/range/00000"}, b"")],
        [(503, {}, b"")] * 4,
        [(429, {"Retry-After": "3600"}, b"")],
        [(200, {}, b"")],
        [(200, {}, b"<html>Sign in to this network</html>")],
        [(200, {}, b"0" * 35 + b":1\r\n1E4C9")],
        [(200, {}, b"0" * 27 + b":1")],
    ],
)
def test_a_failed_look_up_raises_and_names_no_prefix(service, script, caplog):
    caplog.set_level(logging.DEBUG)
    service.script = list(script)
    with pytest.raises(KeyauditError, match="breach service") as error:
        RangeApi(service.url, backoff=0).counts(["password"])
    assert len(service.requests) == len(script)
    assert PREFIX not in "".join(traceback.format_exception(error.value)) + caplog.text


def test_too_many_secrets_are_refused_before_any_is_sent(service):
    with pytest.raises(KeyauditError, match="Use a download"):
        RangeApi(service.url).counts(map(str, range(range_api.MAX_LOOKED_UP_SECRETS + 1)))
    assert not service.requests
