"""Ranks the passwords that a class made up, one a line, against six random words."""

import sys
from pathlib import Path

import keyaudit
from keyaudit.generate import generate_secret

entries = Path(sys.argv[1]).read_text("utf-8-sig").splitlines()
context = sys.argv[2:]  # Words that an attacker knows, such as the firm's name.
dice = generate_secret("passphrase", bits=77)
ratings = {entry: keyaudit.estimate(entry, context) for entry in [*entries, dice] if entry}

print("guess bits  charset bits  password")
for entry, rating in sorted(ratings.items(), key=lambda pair: -pair[1].guess_bits):
    note = " (the dice)" if entry == dice else ""
    print(f"{rating.guess_bits:10.0f}  {rating.charset_bits:12.0f}  {entry!r}{note}")
