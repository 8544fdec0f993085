"""JSON, with comments allowed."""

import json
import re

from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.record import Record

_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_START = re.compile(rf'(?:\s|{_COMMENT})*+(?:\{{|\[\s*+[{{\]"/#])')
_JSON_TOKEN = re.compile(rf'("(?:[^"\\\n]|\\.)*+"?)(\s*+:)?|{_COMMENT}')


def recognises(document: Document) -> bool:
    return bool(_JSON_START.match(document.text))


def parse(document: Document) -> object:
    """Each object becomes a Record."""
    line, counted = 1, 0

    # The decoder gives no positions, so each key carries its line number through it.
    def tag(token: re.Match[str]) -> str:
        nonlocal line, counted
        if not token[1]:
            return "\n" * token[0].count("\n")
        line, counted = line + document.text.count("\n", counted, token.start()), token.start()
        return f'"{line}:{token[0][1:]}' if token[2] else token[0]

    def untag(pairs: list[tuple[str, object]]) -> Record:
        record = Record(document)
        for tagged, value in pairs:
            number, _, key = tagged.partition(":")
            record.put(key, value, document.at(int(number), key))
        return record

    try:
        return json.loads(_JSON_TOKEN.sub(tag, document.text), object_pairs_hook=untag)
    except json.JSONDecodeError as error:
        problem = f"expected JSON ({error.msg.removesuffix(' at')})."
        raise error_at(document.at(error.lineno), problem) from None
    except (RecursionError, ValueError):
        problem = "the JSON is nested too deeply, or a value in it is malformed."
        raise error_at(document.at(1), problem) from None
