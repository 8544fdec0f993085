"""More token generators: each source of numbers in each of several spellings, and other layouts.

`VARIANTS` maps a name to (true bits, or None for a weak generator; a function of the machine that
gives endless tokens). The detectors know the constants of few of these.
"""

import base64
import hashlib
import hmac
import itertools
import json
import random
import string
import uuid
import zlib
from collections import deque
from urllib.parse import quote

from token_generators import (
    BASE36,
    BASE58,
    BASE62,
    HEX,
    Machine,
    _digits,
    _js_base36,
    _v8_doubles,
    _words,
)

MASK32, MASK64 = 2**32 - 1, 2**64 - 1
LETTERS_FIRST = string.ascii_letters + string.digits
VARIANTS = {}


def sample(name, count, seed):
    return list(itertools.islice(VARIANTS[name][1](Machine(f"{name}/{seed}")), count))


def b64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def b32(data):
    return base64.b32encode(data).decode().rstrip("=")


def each(name, bits, make):
    VARIANTS[name] = bits, lambda m: (make(m) for _ in itertools.count())


def counted(name, bits, make):
    """`make` also gets a counter, and a secret that stays the same for the run."""

    def tokens(m):
        secret = m.urandom(32)
        return (make(m, count, secret) for count in itertools.count(m.below(500_000)))

    VARIANTS[name] = bits, tokens


# Sources of 32-bit numbers


def congruential(multiplier, increment, modulus):
    def numbers(m):
        state = 1 + m.below(modulus - 1) | 1
        while True:
            state = (state * multiplier + increment) % modulus
            yield (state << 32) // modulus

    return numbers


def xorshift(width, a, b, c):
    def numbers(m):
        state, mask = 1 + m.below(2**width - 1), 2**width - 1
        while True:
            state ^= state << a & mask
            state ^= state >> b
            state ^= state << c & mask
            yield state & MASK32

    return numbers


def lagged(near, far, sign):
    def numbers(m):
        recent = deque((m.bits(32) for _ in range(far)), far)
        while True:
            recent.append((recent[0] + sign * recent[-near]) & MASK32)
            yield recent[-1]

    return numbers


def twister(m):
    generator = random.Random(m.bits(256))
    return iter(lambda: generator.getrandbits(32), None)


def v8(m):
    return (int(x * 2**32) for x in _v8_doubles(m.bits(64), m.bits(64)))


def xorshift_plus(m):
    first, second = m.bits(64), m.bits(64)
    while True:
        mixed = (first ^ first << 23) & MASK64
        first, second = second, mixed ^ second ^ mixed >> 18 ^ second >> 5
        yield from divmod((first + second) & MASK64, 2**32)


def splitmix(m):
    for state in itertools.count(m.bits(64), 0x9E3779B97F4A7C15):
        mixed = state & MASK64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & MASK64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & MASK64
        yield from divmod(mixed ^ mixed >> 31, 2**32)


def xoroshiro_starstar(m):
    def rotated(word, count):
        return (word << count | word >> 64 - count) & MASK64

    first, second = m.bits(64), m.bits(64)
    while True:
        yield from divmod(rotated(first * 5 & MASK64, 7) * 9 & MASK64, 2**32)
        second ^= first
        first, second = (rotated(first, 24) ^ second ^ second << 16) & MASK64, rotated(second, 37)


def secure(m):
    return iter(lambda: m.bits(32), None)


SOURCES = {
    "lcg32": congruential(22695477, 1, 2**32),
    "lcg48": congruential(0xBDCDBB079F8D, 0x1D, 2**48),
    "lcg64": congruential(6364136223846793005, 1442695040888963407, 2**64),
    "minstd": congruential(48271, 0, 2**31 - 1),
    "xorshift32": xorshift(32, 13, 17, 5),
    "xorshift64": xorshift(64, 13, 7, 17),
    "fibonacci": lagged(24, 55, -1),
    "go_rand": lagged(273, 607, 1),
    "twister": twister,
    "node": v8,
    "secure": secure,
}


def packed(words, order):
    return lambda take: b"".join(word.to_bytes(4, order) for word in take(words))


def with_crc(data):
    return data + zlib.crc32(data).to_bytes(4)


def as_uuid(take):
    return str(uuid.UUID(bytes=packed(4, "big")(take), version=4))


SPELLINGS = {
    "hex": (160, lambda take: packed(5, "big")(take).hex().upper()),
    "base64": (192, lambda take: "tok_" + b64(packed(6, "little")(take))),
    "base32": (128, lambda take: b32(packed(4, "big")(take))),
    "uuid": (122, as_uuid),
    "top_bytes": (128, lambda take: bytes(word >> 24 for word in take(16)).hex()),
    "scaled62": (142.9, lambda take: "".join(LETTERS_FIRST[w * 62 >> 32] for w in take(24))),
    "modulo36": (129.2, lambda take: "".join(BASE36[(w >> 1) % 36] for w in take(25))),
    "number62": (128, lambda take: _digits(int.from_bytes(packed(4, "big")(take)), BASE62, 22)),
    "padded": (128, lambda take: "".join(f"{word:010d}" for word in take(4))),
    "framed": (128, lambda take: with_crc(b"\1" + packed(4, "big")(take)).hex()),
    "decimals": (128, lambda take: "-".join(map(str, take(4)))),
}


def spelled(source, spell):
    def tokens(m):
        numbers = source(m)
        while True:
            yield spell(lambda count: list(itertools.islice(numbers, count)))

    return tokens


for (source_name, source), (spelling, (bits, spell)) in itertools.product(
    SOURCES.items(), SPELLINGS.items()
):
    VARIANTS[f"{source_name}_{spelling}"] = (
        bits if source is secure else None,
        spelled(source, spell),
    )
for source in (xorshift_plus, splitmix, xoroshiro_starstar):
    VARIANTS[f"{source.__name__}_hex"] = None, spelled(source, lambda t: packed(4, "big")(t).hex())


# Other layouts


def ms(m):
    return m.tick(5_000_000) // 10**6


def grouped(text, size, mark="-"):
    return mark.join(text[start : start + size] for start in range(0, len(text), size))


def phrase(m, size, count, mark):
    return mark.join(_words(size)[m.below(size)] for _ in range(count))


def base58check(data):
    check = hashlib.sha256(hashlib.sha256(data).digest()).digest()[:4]
    return _digits(int.from_bytes(data + check), BASE58)


def web_token(m, count, secret):
    text = b64(b'{"alg":"HS256"}') + "." + b64(json.dumps({"sub": count}).encode())
    return text + "." + b64(hmac.digest(secret, text.encode(), "sha256"))


def stuttering(m, alphabet, length, one_in):
    text = m.text(alphabet, 1)
    while len(text) < length:
        text += m.text(alphabet, 1) if m.below(one_in) else text[-1]
    return text


def chained(m):
    value = m.urandom(32)
    while True:
        value = hashlib.sha256(value).digest()
        yield value.hex()


def digest(name, text):
    return hashlib.new(name, str(text).encode()).digest()


PASSWORD = LETTERS_FIRST + string.punctuation
READABLE = "23456789ABCDEFGHJKMNPQRSTVWXYZ"

each("bar_base64", 112, lambda m: b64(m.urandom(14)))
each("bar_base32", 112, lambda m: b32(m.urandom(14)))
each("bar_decimal", 112, lambda m: str(m.bits(112)))
each("bar_base58", 112, lambda m: _digits(m.bits(112), BASE58))
each("bar_base36", 112, lambda m: _digits(m.bits(112), BASE36))
each("bar_unpadded_hex", 112, lambda m: f"{m.bits(112):x}")
each("bar_base62", 113.1, lambda m: "acme_live_" + m.text(BASE62, 19))
each("bar_digits", 112.9, lambda m: m.text(string.digits, 34))
each("bar_grouped_hex", 112, lambda m: grouped(m.urandom(14).hex().upper(), 2, ":"))
each("bar_words", 112, lambda m: phrase(m, 16384, 8, " "))
each("bar_time_hex", 112, lambda m: f"{ms(m):x}" + m.urandom(14).hex())
each("bar_time_base64", 112, lambda m: b64(ms(m).to_bytes(6) + m.urandom(14)))
each("bar_hex_time", 112, lambda m: m.urandom(14).hex() + f"{ms(m) // 1000:08x}")
each("bar_crc", 112, lambda m: b32(with_crc(m.urandom(14))))
each("bar_binary", 112, lambda m: f"{m.bits(112):0112b}")
counted("bar_counter_hex", 112, lambda m, i, s: f"{i:07x}" + m.urandom(14).hex())
counted("bar_node_counter", 112, lambda m, i, s: f"{s[:5].hex()}{i:06x}{m.urandom(14).hex()}")
counted("bar_row_base62", 113.1, lambda m, i, s: f"{i}|{m.text(BASE62, 19)}")
each("bar_modulo_bias", 113.5, lambda m: "".join(BASE62[byte % 62] for byte in m.urandom(20)))
each("password", 131.1, lambda m: m.text(PASSWORD, 20))
each("licence_key", 122.7, lambda m: grouped(m.text(READABLE, 25), 5))
each("lower_groups", 131.6, lambda m: grouped(m.text(string.ascii_lowercase, 28), 4))
each("aws_like", 120, lambda m: "AKIA" + b32(m.urandom(15)))
each("slack_like", 166.2, lambda m: f"xoxb-{m.text('0123456789', 7)}-{m.text(BASE62, 24)}")
each("ksuid", 128, lambda m: _digits((ms(m) // 1000 - 14 * 10**8) << 128 | m.bits(128), BASE62, 27))
each("decimal_time", 128, lambda m: f"{ms(m)}.{b64(m.urandom(16))}")
each("nanosecond_time", 128, lambda m: f"{m.tick(10**6)}-{m.urandom(16).hex()}")
each("base58check", 160, lambda m: base58check(b"\5" + m.urandom(20)))
each("hex_in_base64", 128, lambda m: b64(m.urandom(16).hex().encode()))
each("uuid_in_base64", 122, lambda m: b64(str(uuid.UUID(bytes=m.urandom(16), version=4)).encode()))
each("uuid_no_dashes", 122, lambda m: uuid.UUID(bytes=m.urandom(16), version=4).hex)
each("uuid_all_random", 128, lambda m: str(uuid.UUID(bytes=m.urandom(16))))
each("varying_length", 122.5, lambda m: m.text(BASE62, 20 + m.below(11)))
# Up to C(20, 10) values of the bytes spell the same key.
each("unpadded_bytes", 142.5, lambda m: "".join(f"{byte:x}" for byte in m.urandom(20)))
each("camel_words", 124.1, lambda m: phrase(m, 1296, 12, " ").title().replace(" ", ""))
each("hashed_random", 128, lambda m: hashlib.md5(m.urandom(32)).hexdigest())
each("long_key", 2048, lambda m: b64(m.urandom(256)))
each("mixed_formats", 128, lambda m: m.urandom(16).hex() if m.bits(1) else m.text(BASE62, 32))
counted("web_token", 256, web_token)

each("short_base32", None, lambda m: grouped(b32(m.urandom(10)), 4))
each("short_digits", None, lambda m: m.text(string.digits, 32))
each("short_licence", None, lambda m: grouped(m.text(READABLE, 20), 5))
each("short_password", None, lambda m: m.text(PASSWORD, 16))
each("short_camel", None, lambda m: phrase(m, 2048, 8, " ").title().replace(" ", ""))
each("short_words_number", None, lambda m: f"{phrase(m, 1296, 5, '_')}_{m.below(10**4)}")
each("short_crc", None, lambda m: with_crc(m.urandom(12)).hex())
each("short_base58check", None, lambda m: base58check(b"\5" + m.urandom(12)))
each("short_base62_in_hex", None, lambda m: m.text(BASE62, 16).encode().hex())
each("short_digits_in_base32", None, lambda m: b32(m.text(string.digits, 30).encode()))
each("short_varying", None, lambda m: m.text(BASE62, 14 + m.below(16)))
each("short_among_sound", None, lambda m: m.urandom(32 if m.below(50) else 8).hex())
each("short_same_length", None, lambda m: m.text(HEX if m.below(4) == 0 else BASE62, 24))
each("time_decimal", None, lambda m: f"{m.tick(10**6) // 1000}_{m.urandom(13).hex()}")
each("time_base36", None, lambda m: _digits(ms(m), BASE36) + m.text(BASE36, 20))
each("time_base64", None, lambda m: b64(m.tick(10**6).to_bytes(8) + m.urandom(12)))
each("time_little_endian", None, lambda m: b64(m.urandom(12) + ms(m).to_bytes(8, "little")))
each("ascii_bytes", None, lambda m: b32(bytes(byte & 127 for byte in m.urandom(15))))
each("bytes_below_100", None, lambda m: b64(bytes(m.below(100) for _ in range(16))))
each("replacement_bytes", None, lambda m: b64(m.urandom(24).decode("ascii", "replace").encode()))
each("anded_bits", None, lambda m: b64((m.bits(240) & m.bits(240)).to_bytes(30)))
each("smaller_of_two", None, lambda m: "".join(min(m.text(BASE62, 2)) for _ in range(20)))
each("stuttering", None, lambda m: stuttering(m, BASE62, 32, 5))
each("modulo_bias", None, lambda m: "".join(BASE62[byte % 62] for byte in m.urandom(19)))
each("lower_cased", None, lambda m: b64(m.urandom(18))[:22].lower())
each("mirrored", None, lambda m: (half := m.text(BASE62, 14)) + half[::-1])
each("masked_copy", None, lambda m: b64((half := m.urandom(11)) + bytes(b ^ 90 for b in half)))
each(
    "summed_copy", None, lambda m: b64((half := m.urandom(11)) + bytes(b + 77 & 255 for b in half))
)
each(
    "xor_of_halves", None, lambda m: f"{(a := m.bits(48)):012x}{(b := m.bits(48)):012x}{a ^ b:012x}"
)
each(
    "multiplied", None, lambda m: f"{(a := m.bits(64)):016x}{a * 0x9E3779B97F4A7C15 & MASK64:016x}"
)
each("half_from_pool", None, lambda m: digest("md5", m.below(10**5)).hex() + m.urandom(8).hex())
each("sha1_time", None, lambda m: digest("sha1", m.tick(3 * 10**9) // 10**9).hex())
each("md5_time", None, lambda m: b64(digest("md5", m.tick(2 * 10**9) // 10**9)))
counted("sha512_counter", None, lambda m, i, s: "key_" + b64(digest("sha512", i)[:24]))
counted("sha1_base32", None, lambda m, i, s: b32(digest("sha1", 3 * i)))
counted("labelled_counter", None, lambda m, i, s: digest("sha256", f"user:{i}").hex())
counted("binary_counter", None, lambda m, i, s: hashlib.sha256(i.to_bytes(8, "little")).hexdigest())
counted("uuid5_counter", None, lambda m, i, s: str(uuid.uuid5(uuid.NAMESPACE_DNS, str(i))))
counted("base62_counter", None, lambda m, i, s: _digits(int.from_bytes(s[:16]) + i, BASE62, 22))
counted(
    "base58_stride",
    None,
    lambda m, i, s: _digits(i * int.from_bytes(s) % 2**160, BASE58),
)
counted("prime_stride", None, lambda m, i, s: str(i * int.from_bytes(s) % (2**127 - 1)))
counted("per_batch", None, lambda m, i, s: digest("md5", (s, i // 50)).hex() + m.urandom(8).hex())
VARIANTS["hash_chain"] = None, chained
counted("time_and_hash", None, lambda m, i, s: f"{ms(m):012x}" + digest("md5", i).hex())
VARIANTS["time_and_twister"] = (
    None,
    lambda m: (f"{ms(m):012x}{key}" for key in VARIANTS["twister_hex"][1](m)),
)


# Idioms of real programs


def java_text(m):
    """`new Random()` for each key, and `nextInt(62)` for each character."""
    state, text = m.bits(48), ""
    while len(text) < 32:
        state = (state * 0x5DEECE66D + 11) % 2**48
        text += LETTERS_FIRST[(state >> 17) % 62]
    return text


def node_fractions(count, digits):
    """`Math.random().toString(36).slice(2, 2 + digits)`, several times."""

    def tokens(m):
        pieces = (_js_base36(x)[:digits] for x in _v8_doubles(m.bits(64), m.bits(64)))
        while True:
            yield "".join(itertools.islice(pieces, count))

    return tokens


def node_cut_hex(m):
    """`Math.random().toString(16).slice(2)` three times, cut to 32 digits."""
    pieces = (f"{int(x * 2**52):013x}".rstrip("0") for x in _v8_doubles(m.bits(64), m.bits(64)))
    while True:
        yield "".join(itertools.islice(pieces, 3))[:32]


def dealt(m, symbols, length):
    deck = list(symbols)
    return "".join(deck.pop(m.below(len(deck))) for _ in range(length))


def sign_extended(data):
    return "".join(f"{byte:02x}" if byte < 128 else f"ffffff{byte:x}" for byte in data)


def base85(take):
    return base64.b85encode(packed(5, "big")(take)).decode()


JUMBLED = dealt(Machine("alphabet"), BASE62 + "-_", 64)
EMOJI = "".join(map(chr, range(0x1F600, 0x1F640)))
DOTNET_EPOCH_NS = 62_135_596_800 * 10**9

each("url_escaped", 128, lambda m: "/reset?token=" + quote(base64.b64encode(m.urandom(16))))
each("bytes_literal", 128, lambda m: repr(m.urandom(16)))
each("sign_extended", 128, lambda m: sign_extended(m.urandom(16)))
each("emoji", 120, lambda m: m.text(EMOJI, 20))
each("thrice_encoded", 112, lambda m: b64(b32(m.urandom(14).hex().encode()).encode()))
each("dealt", 135.5, lambda m: dealt(m, BASE62, 24))
each("wallet_key", 160, lambda m: base58check(b"\x80" + m.urandom(20)))
each("slashed_words", 120, lambda m: phrase(m, 4096, 10, "/").upper())
counted("hash_then_random", 120, lambda m, i, s: (digest("sha256", i) + m.urandom(15)).hex())
each("varying_text", 129.6, lambda m: b64(f"{100 ** m.below(3)}:{m.urandom(16).hex()}".encode()))
each("joined_base36", 126, lambda m: "".join(_digits(m.bits(32), BASE36) for _ in range(4)))
each("joined_decimals", 128, lambda m: "".join(map(str, m.urandom(18))))

each("java_reseeded", None, java_text)
each("short_dealt", None, lambda m: dealt(m, BASE62, 19))
each("shuffled_hex", None, lambda m: dealt(m, HEX * 2, 32))
each("short_labelled_words", None, lambda m: f"pw:{phrase(m, 4096, 6, '-')}!{m.below(100)}")
each("md5_rand", None, lambda m: digest("md5", m.bits(31)).hex())
each(
    "dotnet_ticks",
    None,
    lambda m: b64(((m.tick(10**7) + DOTNET_EPOCH_NS) // 100).to_bytes(8, "little") + m.urandom(12)),
)
counted("web_token_secret", None, lambda m, i, s: web_token(m, i, b"your-256-bit-secret"))
counted("digest_tail", None, lambda m, i, s: digest("sha256", i).hex()[-32:])
counted("digest_odd_digits", None, lambda m, i, s: digest("sha1", i).hex()[:31])
counted("digest_cut_base64", None, lambda m, i, s: b64(digest("sha512", i))[:30])
VARIANTS["node_jumbled"] = None, spelled(v8, lambda t: "".join(JUMBLED[w >> 26] for w in t(21)))
VARIANTS["node_fractions"] = None, node_fractions(3, 20)
VARIANTS["node_slices"] = None, node_fractions(4, 8)
VARIANTS["twister_base85"] = None, spelled(twister, base85)
VARIANTS["node_clock_fractions"] = (
    None,
    lambda m: (_digits(ms(m), BASE36) + key for key in node_fractions(3, 20)(m)),
)
VARIANTS["node_cut_hex"] = None, node_cut_hex
