import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture(scope="session")
def tokens():
    """The first keys of a generator in the benchmark's two catalogues."""
    sys.path.insert(0, str(BENCHMARKS))
    try:
        import token_generators
        import token_variants
    finally:
        sys.path.remove(str(BENCHMARKS))

    def sample(name, count, seed=0):
        catalogue = token_variants if name in token_variants.VARIANTS else token_generators
        return catalogue.sample(name, count, seed)

    return sample
