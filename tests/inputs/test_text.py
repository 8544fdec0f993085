import random
import string

import pytest

from keyaudit import KeyauditError
from keyaudit.inputs.text import decode, read_bytes, read_text

PROSE = "name,city\nRenée Müller,Zürich\nFrançois Lefèvre,Besançon\nJosé Muñoz,Málaga\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_reads_unicode_encodings(encoding):
    assert decode(PROSE.encode(encoding)) == PROSE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_random_secrets_come_back_exactly(encoding):
    rng = random.Random(0)
    for _ in range(50):
        text = "".join(rng.choices(string.punctuation + "aZ09éß \r\n", k=rng.randrange(1, 200)))
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("words", ["contraseña café müller", "Søren Ærø", "Jägerä1", "£5 €"])
def test_reads_western_windows(words):
    for text in (words, f"name,username,password\r\nmail,ann,{words}\r\n"):
        assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("text", ["", "\0abc", "a\0b\0", "\0é", "\x1bé", "+/v8abc", "😀"])
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


def test_the_ascii_in_another_code_page_comes_through():
    assert decode("Kennwortlänge für: 12".encode("cp850")).endswith("r: 12")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(KeyauditError, match=f"cannot read .*{path.name}"):
            read_text(path)


def test_refuses_a_file_past_the_limit(tmp_path):
    (tmp_path / "f").write_bytes(b"12345")
    assert read_bytes(tmp_path / "f", 5) == b"12345"
    with pytest.raises(KeyauditError, match="limit of 4 bytes"):
        read_bytes(tmp_path / "f", 4)


def test_a_small_file_asks_for_little_memory(tmp_path):
    (path := tmp_path / "small").write_bytes(b"abc")
    assert read_bytes(path, limit=1 << 60) == b"abc"
