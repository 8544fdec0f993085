import re
import socket
import sys

import httpx
import pytest

from keyaudit import estimate
from keyaudit.learn import COURSE
from keyaudit.learn.web.app import MAX_BODY
from keyaudit.learn.web.tools import MAX_TYPED

MARKER = "zq7Marker!x"


def figures(reply):
    return [float(bits) for bits in re.findall(r'"number">([\d.]+) bits', reply.text)]


@pytest.mark.parametrize(
    "text", ["", "hello", " two  spaces ", "a+b&c=%41", "pässwörd🔑", "\0\x1b"]
)
def test_the_meter_agrees_with_the_library(client, text):
    rating = estimate(text)
    expected = [rating.naive_bits, rating.charset_bits, rating.shannon_bits, rating.guess_bits]
    assert figures(client.post("/tools/meter", data={"text": text})) == [
        round(bits, 1) for bits in expected
    ]


def test_typed_markup_is_escaped(client):
    reply = client.post("/tools/meter", data={"text": "<script>"}).text
    assert "&lt;" in reply
    assert "<script" not in reply


def test_hidden_text_is_not_sent_back(client):
    assert "monkey" in client.post("/tools/meter", data={"text": "monkey"}).text
    assert "monkey" not in client.post("/tools/meter", data={"text": "monkey", "hide": "on"}).text


@pytest.mark.parametrize(
    ("bias", "fixed", "expected"),
    [(50, 0, [128, 127, 127, 128]), (50, 50, [65, 126, 0, 1]), (90, 0, [60, 82.7, 55.8, 19.5])],
)
def test_the_sliders_give_the_worked_values(client, bias, fixed, expected):
    reply = client.post("/tools/curve", data={"bits": 128, "bias": bias, "fixed": fixed})
    assert figures(reply) == expected


@pytest.mark.parametrize("bits", ["", "7", "257", "nan", "1e9", "9" * 500])
def test_a_slider_out_of_range_is_refused(client, bits):
    reply = client.post("/tools/curve", data={"bits": bits, "bias": 50, "fixed": 0})
    assert (reply.status_code, reply.text) == (400, "bits should be from 8 to 256.")


def test_the_longest_text_fits_and_more_is_refused(client):
    assert client.post("/tools/meter", data={"text": "🔑" * MAX_TYPED}).status_code == 200
    assert client.post("/tools/meter", data={"text": "a" * (MAX_TYPED + 1)}).status_code == 400
    assert client.post("/tools/meter", content=b"a" * (MAX_BODY + 1)).status_code == 413
    unannounced = iter([b"a" * MAX_BODY, b"a"])
    assert client.post("/tools/meter", content=unannounced).status_code == 413


@pytest.mark.parametrize("body", [b"text=\xff", b"text=%ff"])
def test_bytes_that_are_not_text_are_refused(client, body):
    assert client.post("/tools/meter", content=body).status_code == 400


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_host_and_origin_are_served(client, headers, status):
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/tools/meter", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/meter", "/curve", "/lessons/1", "/learn.css", "/learn.js"])
def test_nothing_is_cached_or_comes_from_outside(client, path):
    reply = client.get(path).raise_for_status()
    assert reply.headers["cache-control"] == "no-store"
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert "://" not in reply.text


def test_an_unknown_lesson_lists_the_real_ones(client):
    reply = client.get("/lessons/nonesuch")
    assert reply.status_code == 404
    assert re.findall(r'href="/lessons/(\w+)"', reply.text) == [topic.name for topic in COURSE]
    assert client.post("/tools/nonesuch").status_code == 404


def test_the_handout_downloads(client):
    reply = client.get("/handout")
    assert reply.headers["content-disposition"].startswith("attachment")
    assert 'id="answers"' in reply.text


def test_it_is_on_loopback_and_logs_and_writes_nothing(own_server, tmp_path):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", own_server.address)
    with httpx.Client(base_url=own_server.address, trust_env=False, timeout=60) as client:
        client.post("/tools/meter", data={"text": MARKER}).raise_for_status()
        client.post("/tools/meter", content=MARKER.encode() + b"\xff")
        client.get(f"/{MARKER}")
    own_server.terminate()
    assert own_server.communicate() == ("", "")
    assert not list(tmp_path.iterdir())


def test_a_taken_port_says_so(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = cli("learn", "--serve", "--port", port)
    assert (refused.code, refused.out) == (2, "")
    assert f"port {port} is taken" in refused.err


def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    refused = cli("learn", "--serve")
    assert refused.code == 2
    assert "keyaudit[serve]" in refused.err
