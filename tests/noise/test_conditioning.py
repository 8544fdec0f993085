from decimal import Decimal, localcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyaudit.findings import KeyauditError
from keyaudit.noise import assess_source, conditioned_entropy

sizes = st.integers(1, 3000)


@given(sizes, sizes, sizes, st.floats(0.001, 1))
def test_matches_the_printed_formula_in_high_precision(n_in, n_out, narrowest, rate):
    with localcontext(prec=60):
        two = Decimal(2)
        high = two ** -Decimal(rate * n_in)
        low = (1 - high) / (two**n_in - 1)
        n = min(n_in, n_out, narrowest)
        psi = two ** (n_in - n) * low + high
        omega = (two ** (n_in - n) + (2 * n * two ** (n_in - n) * two.ln()).sqrt()) * low
        expected = float(-max(psi, omega).ln() / two.ln())
    actual = conditioned_entropy(n_in, n_out, narrowest, rate * n_in)
    assert actual == pytest.approx(max(0, expected), abs=1e-9)


def test_limiting_cases():
    assert conditioned_entropy(512, 256, 256, 0) == 0
    assert conditioned_entropy(512, 256, 256, 256) == pytest.approx(255)
    assert conditioned_entropy(10**9, 256, 256, 320) == pytest.approx(256)
    with pytest.raises(KeyauditError, match="at most the input's size"):
        conditioned_entropy(8, 256, 256, 9)


@pytest.mark.parametrize(
    ("name", "size"), [("SHA256", 256), ("hmac_sha3-512", 512), ("AES CMAC", 128)]
)
def test_the_default_block_is_the_least_for_full_entropy(name, size, simulate):
    samples = simulate("biased_4bit", 5000)
    fed = assess_source(samples, 4, conditioner=name).conditioning
    assert (fed.output_bits, fed.full_entropy) == (size, True)
    assert fed.output_entropy == pytest.approx(size)
    starved = assess_source(samples, 4, conditioner=name, block=fed.block - 1)
    assert "source-underfed-conditioner" in [finding.rule for finding in starved.findings]


def test_an_unvetted_function_is_refused():
    with pytest.raises(KeyauditError, match="not a vetted one"):
        assess_source([0, 1], 1, conditioner="crc32")
