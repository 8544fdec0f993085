"""SP 800-90B section 3.1.5: the entropy left after a vetted function has condensed the samples."""

import math
import re
from dataclasses import dataclass

from keyaudit.findings import KeyauditError

FULL_ENTROPY_MARGIN = 64  # SP 800-90C asks for this many bits more in than out.

_HASHES = {"sha-1": 160, "sha-512/224": 224, "sha-512/256": 256} | {
    f"{family}-{size}": size for family in ("sha", "sha3") for size in (224, 256, 384, 512)
}
# For each of these the narrowest internal width is that of the output.
VETTED_OUTPUT_BITS = {
    **_HASHES,
    **{f"{mode}-{name}": size for mode in ("hmac", "hash-df") for name, size in _HASHES.items()},
    "aes-cmac": 128,
    "aes-cbc-mac": 128,
    **{f"block-cipher-df-aes-{size}": size for size in (128, 192, 256)},
}


@dataclass(frozen=True, slots=True)
class Conditioning:
    """One call of a vetted function on a block of samples."""

    function: str
    block: int
    input_entropy: float
    output_bits: int
    output_entropy: float

    @property
    def full_entropy(self) -> bool:
        return self.input_entropy >= self.output_bits + FULL_ENTROPY_MARGIN


def vetted_function(name: str) -> str:
    """The table's spelling of a name such as SHA256 or HMAC_SHA-512."""

    def squeezed(text: str) -> str:
        return re.sub(r"[-_/ ]", "", text.lower())

    for known in VETTED_OUTPUT_BITS:
        if squeezed(known) == squeezed(name):
            return known
    raise KeyauditError(
        f"the conditioner is not a vetted one. Use {', '.join(_HASHES)}, one of those after hmac- "
        "or hash-df-, aes-cmac, aes-cbc-mac, or block-cipher-df-aes-128, -192 or -256."
    )


def condition(function: str, entropy: float, bits: int, block: int | None) -> Conditioning:
    """`entropy` is for one sample. The default block is the least that gives full entropy."""
    size = VETTED_OUTPUT_BITS[function]
    block = block or math.ceil((size + FULL_ENTROPY_MARGIN) / entropy)
    output = conditioned_entropy(block * bits, size, size, block * entropy)
    return Conditioning(function, block, block * entropy, size, output)


def conditioned_entropy(
    input_bits: int, output_bits: int, narrowest_bits: int, input_entropy: float
) -> float:
    """The standard's Output_Entropy, in logarithms because 2**input_bits overflows."""
    if min(input_bits, output_bits, narrowest_bits) < 1 or not 0 <= input_entropy <= input_bits:
        raise KeyauditError("sizes should be positive, and the entropy at most the input's size.")
    if not input_entropy:
        return 0.0
    width = min(input_bits, output_bits, narrowest_bits)
    # The chance that the inputs other than the likeliest give one output, on average.
    spread = _log2_complement(input_entropy) - _log2_complement(input_bits) - width
    low, high = sorted((spread, -input_entropy))
    with_likeliest = high + math.log2(1 + 2 ** (low - high))
    crowding = math.sqrt(2 * width * math.log(2) * 2.0 ** (width - input_bits))
    return max(0.0, -max(with_likeliest, spread + math.log2(1 + crowding)))


def _log2_complement(bits: float) -> float:
    return math.log2(-math.expm1(-bits * math.log(2)))
