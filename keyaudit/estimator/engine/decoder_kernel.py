# cython: infer_types=True, annotation_typing=False
"""What is inside a secret that is written as hex, base32 or base64: text, a digest or a count."""

from collections.abc import Sequence

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import log2

NOT_A_DIGIT: int = codes.NOT_A_DIGIT
DIGEST_TAIL: int = codes.DIGEST_TAIL
DIGEST_RANK_STEPS: float = codes.DIGEST_RANK_STEPS
FEWEST_COUNTING: int = codes.FEWEST_COUNTING
LONGEST_PREFIX: int = codes.LONGEST_PREFIX
SHORTEST_BODY: int = codes.SHORTEST_BODY
# What says how the rest is written, in small letters. Each ends with |.
LABELS = b"0x|base64:|base32:|hex:|basic |bearer |md5:|sha1:|sha256:|sha512:|{md5}|{sha}|{sha256}|"
UNFIT: float = codes.UNFIT


class Decoder:
    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.digit_values: Sequence[int] = model["digit_values"]
        self.digest_heads = model["digest_heads"]
        self.digest_tails = model["digest_tails"]
        self.digest_ranks: Sequence[int] = model["digest_ranks"]
        self.labels = LABELS
        self.prefix_list = model.list_id("key prefix")
        self.decoded = integers(codes.MAX_LENGTH, "B")

    def prefix_end(self) -> int:
        """Where a vendor's prefix such as ghp_ ends, or a label such as base64:, or else 0."""
        for end in range(min(LONGEST_PREFIX, self.lattice.length - SHORTEST_BODY), 0, -1):
            edge = self.lattice.last_edge[end]
            while edge >= 0:
                plain = self.lattice.edge_tricks[edge] == 0 and self.lattice.edge_case[edge] & 1
                if plain and self.lattice.holds(edge, self.prefix_list) >= 0:
                    return end
                edge = self.lattice.edge_previous[edge]
        return self._label_end() if self.lattice.length >= 8 else 0

    def _label_end(self) -> int:
        same = 0  # Characters that agree with this label, or -1 once one does not.
        for index in range(len(self.labels)):
            if self.labels[index] == 124:
                if same > 0:
                    return same
                same = 0
            elif same >= 0:
                agrees = self.labels[index] == self.lattice.folded[same]
                same = same + 1 if agrees and same + 1 < self.lattice.length else -1
        return 0

    def unpadded_end(self, start: int) -> int:
        end: int = self.lattice.length
        while end > 1 and self.lattice.text[end - 1] in (10, 13):
            end -= 1
        padded = end
        if end - start >= 8 and (end - start) % 4 == 0:
            while padded - end < 6 and self.lattice.text[end - 1] == 61:
                end -= 1
        return end

    def digit(self, width: int, at: int) -> int:
        code = self.lattice.text[at]
        return self.digit_values[(width - 4) * 128 + code] if code < 128 else NOT_A_DIGIT

    def decode(self, start: int, width: int, text_only: bool) -> bool:
        """Read the secret as hex, base32 or base64 (`width` 4, 5 or 6) into `decoded`."""
        pending = 0
        pending_bits = 0
        size = 0
        for at in range(start, self.unpadded_end(start)):
            digit = self.digit(width, at)
            if digit == NOT_A_DIGIT:
                between_bytes = width == 4 and pending_bits == 0
                if between_bytes and self.lattice.text[at] in (32, 37, 45, 58, 92, 120):
                    continue  # As in 70:61, %70%61 and \x70\x61.
                return False
            pending = pending << width | digit
            pending_bits += width
            if pending_bits >= 8:
                pending_bits -= 8
                self.decoded[size] = pending >> pending_bits
                pending &= (1 << pending_bits) - 1
                if text_only and not 10 <= self.decoded[size] < 127:
                    return False
                size += 1
        self.decoded_size = size
        return size >= 3 and pending == 0 and pending_bits < width

    def decoded_is_text(self) -> bool:
        """Whether `decoded` is printable, once the line end that echo adds is dropped."""
        if self.decoded[1] == 0:
            self._narrow()
        self.decoded_size -= self.decoded[self.decoded_size - 1] == 10
        self.decoded_size -= self.decoded[self.decoded_size - 1] == 13
        printable = 0
        while printable < self.decoded_size and 32 <= self.decoded[printable] < 127:
            printable += 1
        return printable == self.decoded_size

    def _narrow(self) -> None:
        """Drop the zero after each ASCII character in UTF-16, which Windows encodes."""
        size = self.decoded_size // 2
        at = 0
        while at < size and self.decoded[2 * at + 1] == 0:
            at += 1
        if size >= 3 and 2 * at == self.decoded_size:
            for at in range(size):
                self.decoded[at] = self.decoded[2 * at]
            self.decoded_size = size

    def digest_bits(self) -> float:
        """log2 of the rank of the common password whose digest is in `decoded`, or UNFIT."""
        if self.decoded_size not in (16, 20, 28, 32, 48, 64):
            return UNFIT
        head = self.decoded[0] << 8 | self.decoded[1]
        low = 0
        count = len(self.digest_heads)
        while count > 1:
            half = count >> 1
            low += half if self.digest_heads[low + half - 1] < head else 0
            count -= half
        while low < len(self.digest_heads) and self.digest_heads[low] == head:
            same = 0
            tail = low * DIGEST_TAIL
            while same < DIGEST_TAIL and self.digest_tails[tail + same] == self.decoded[2 + same]:
                same += 1
            if same == DIGEST_TAIL:
                return self.digest_ranks[low] / DIGEST_RANK_STEPS
            low += 1
        return UNFIT

    def counting_bits(self) -> float:
        """If `decoded` counts as test vectors do, by bytes or by hex digits, else UNFIT."""
        if self.decoded_size < FEWEST_COUNTING:
            return UNFIT
        step = (self.decoded[1] - self.decoded[0]) & 255
        high_step = ((self.decoded[1] >> 4) - (self.decoded[0] >> 4)) & 15
        by_bytes = by_digits = True
        for at in range(2, self.decoded_size):
            rise = (self.decoded[at] - self.decoded[at - 1]) & 255
            high_rise = ((self.decoded[at] >> 4) - (self.decoded[at - 1] >> 4)) & 15
            by_bytes &= rise == step
            by_digits &= high_rise == high_step and rise & 15 == step & 15
            if not (by_bytes or by_digits):
                return UNFIT
        usual_step = step in (0, 1, 255) or high_step == step & 15
        start_bits = 2 if self.decoded[0] < 2 else 9
        return start_bits + (3 if usual_step else 9) + log2(self.decoded_size) - 2
