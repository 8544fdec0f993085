"""Fuzzes one reader with atheris: python tests/fuzz/run.py TARGET CORPUS -max_total_time=60

It needs `scripts/setup test fuzz`. The corpus is a folder of real files to start from.
Keep each finding in test_findings.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["keyaudit"]):
    from targets import feed

    target = sys.argv.pop(1)
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda data: feed(target, data, Path(folder)))
        atheris.Fuzz()
