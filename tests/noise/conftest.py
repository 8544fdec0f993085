import json
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def run_file():
    """Run a Python file of the project as a module, even where a compiled one shadows it."""

    @cache
    def run(path):
        spec = spec_from_file_location(f"interpreted_{Path(path).stem}", ROOT / path)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return run


@pytest.fixture(scope="session")
def simulate(run_file):
    return cache(run_file("benchmarks/noise_sources.py").generate)


@pytest.fixture(scope="session")
def nist_values():
    return json.loads((ROOT / "benchmarks/noise_expected.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def nist(nist_values):
    return nist_values["sources"]
