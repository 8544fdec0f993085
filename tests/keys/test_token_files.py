import base64
import json
import os
import random
import textwrap

import pytest


@pytest.fixture
def keys(tokens):
    return tokens("base64url", 40)


def rows(keys, pattern):
    return "".join(pattern.format(i=i, key=key) for i, key in enumerate(keys))


SPELLINGS = {
    "plain.txt": lambda k: rows(k, "{key}\n"),
    "windows.txt": lambda k: "\ufeffAPI key\r\n\r\n" + rows(k, " {key} \r\n\r\n"),
    "titled.txt": lambda k: "Keys exported on 3 May\n# staging\ntoken\n" + rows(k, '"{key}"\n'),
    "one.csv": lambda k: "token\n" + rows(k, "{key}\n"),
    "bare.csv": lambda k: rows(k, "{key}\n"),
    "named.csv": lambda k: "Report\n\nid;created;Api Key\n" + rows(k, "{i};2024-05-03;{key}\n"),
    "headless.tsv": lambda k: rows(k, "{i}\t{key}\n"),
    "piped.txt": lambda k: "user,token\n" + rows(k, "u{i},{key}\n"),
    "list.json": lambda k: json.dumps(k),
    "nested.json": lambda k: json.dumps({"data": [{"id": 1, "token": key} for key in k]}, indent=1),
    "lines.jsonl": lambda k: rows(k, '{{"n": {i}, "secret": "{key}"}}\n'),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_each_spelling_of_a_sample_gives_one_result(cli, tmp_path, keys, name):
    (tmp_path / name).write_bytes(SPELLINGS[name](keys).encode())
    outcome = cli("keys", name, "-f", "json")
    assert (outcome.code, outcome.json["result"]["keys"]) == (0, 40)
    assert outcome.json["result"]["bits"] == 256


def test_utf16_and_raw_records(cli, tmp_path, keys, tokens):
    assert cli("keys", "-", stdin="\n".join(keys).encode("utf-16")).code == 0
    raw = bytes.fromhex("".join(tokens("hex_128", 30)))
    assert cli("keys", "--record-size", 12, "-f", "json", stdin=raw).json["result"]["bits"] == 96
    assert "no multiple of 7" in cli("keys", "--record-size", 7, stdin=raw).err
    assert "--record-size" in cli("keys", stdin=raw).err


@pytest.mark.parametrize(("kind", "separator"), [("B", ", "), ("b", ", "), ("B", " "), ("B", ",")])
def test_printed_arrays_are_read_as_their_bytes(cli, tokens, kind, separator):
    arrays = (memoryview(bytes.fromhex(key)).cast(kind) for key in tokens("hex_128", 40))
    text = "".join(f"[{separator.join(map(str, array))}]\n" for array in arrays)
    result = cli("keys", "-f", "json", stdin=text.encode()).json["result"]
    assert (result["keys"], result["bits"]) == (40, 128)


@pytest.mark.parametrize(("count", "size", "width"), [(1, 64, 76), (1, 150, 64), (20, 60, 64)])
def test_wrapped_base64_is_one_key(cli, count, size, width):
    secrets = (base64.b64encode(random.Random(seed).randbytes(size)) for seed in range(count))
    text = "".join(textwrap.fill(secret.decode(), width) + "\n" for secret in secrets)
    result = cli("keys", "-f", "json", stdin=text.encode()).json["result"]
    assert (result["keys"], result["bits"]) == (count, 8 * size)


def test_a_short_hex_key_after_a_long_one_is_not_joined_to_it(cli):
    draw = random.Random(0).randbytes
    assert cli("keys", stdin=f"{draw(32).hex()}\n{draw(8).hex()}\n".encode()).code == 1


def test_an_ambiguous_table_asks_for_its_column(cli, tmp_path, keys):
    (tmp_path / "t.csv").write_text("old_token,new_token\n" + rows(keys, "{key:.12},{key}\n"))
    outcome = cli("keys", "t.csv")
    assert (outcome.code, "--column" in outcome.err) == (2, True)
    assert cli("keys", "t.csv", "--column", "old_token").code == 1
    assert cli("keys", "t.csv", "--column", "2").code == 0


def test_a_repeat_is_named_by_its_lines_even_across_files(cli, tmp_path, keys):
    (tmp_path / "a.txt").write_text("token\n\n" + rows(keys[:20], "{key}\n"))
    (tmp_path / "b.json").write_text(json.dumps([*keys[20:], keys[1]], indent=1))
    outcome = cli("keys", "a.txt", "b.json", "./a.txt", "-f", "json")
    [finding] = outcome.json["findings"]
    assert finding["message"].endswith("b.json:22 is the same as a.txt:4")


def test_a_placeholder_on_the_first_line_is_no_header(cli, keys):
    assert cli("keys", stdin="\n".join(["changeme", *keys])).code == 1


@pytest.mark.parametrize("content", ["", "\n\n", "token\n", "[]", '{"token": "MARKER'])
def test_no_keys_exits_2(cli, content):
    outcome = cli("keys", "-", stdin=content)
    assert (outcome.code, outcome.out) == (2, "")
    assert "MARKER" not in outcome.err


def test_a_missing_file_beside_a_good_one_is_no_pass(cli, tmp_path, keys):
    (tmp_path / "a.txt").write_text("\n".join(keys))
    assert cli("keys", "a.txt", "gone.txt").code == 2


@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit", "html"])
def test_no_format_shows_constant_text(cli, tokens, form):
    outcome = cli("keys", "-f", form, stdin="\n".join(tokens("short_base62", 30) * 2))
    assert outcome.code == 1
    assert "acme" not in outcome.out + outcome.err


def test_the_minimum_comes_from_the_option_or_else_the_project(cli, tmp_path, keys):
    (tmp_path / "pyproject.toml").write_text("[tool.keyaudit]\nmin-key-bits = 300")
    assert cli("keys", stdin=os.linesep.join(keys)).code == 1
    assert cli("keys", "--min-bits", 256, stdin=os.linesep.join(keys)).code == 0
