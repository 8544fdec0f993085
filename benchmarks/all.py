"""Runs every benchmark and prints Markdown tables."""

import subprocess
import sys
from pathlib import Path

AREAS = ("estimator", "audit", "policy", "keys", "measures", "noise", "learn", "interfaces")

if __name__ == "__main__":
    for area in AREAS:
        script = Path(__file__).with_name(f"{area}.py")
        subprocess.run([sys.executable, script], check=True)
