"""Named curves that `cryptography` has dropped or never had. A key on one is rated by its name."""

import re

from keyaudit.keys.keyfiles.strength import PublicKey, curve_key

# Each family's object identifier in DER but for its last arc, and the curve of each last arc.
FAMILIES = {
    "06052b810400": {  # SEC 2
        1: "sect163k1", 2: "sect163r1", 3: "sect239k1", 4: "sect113r1", 5: "sect113r2",
        6: "secp112r1", 7: "secp112r2", 8: "secp160r1", 9: "secp160k1", 15: "sect163r2",
        16: "sect283k1", 17: "sect283r1", 22: "sect131r1", 23: "sect131r2", 24: "sect193r1",
        25: "sect193r2", 26: "sect233k1", 27: "sect233r1", 28: "secp128r1", 29: "secp128r2",
        30: "secp160r2", 31: "secp192k1", 32: "secp224k1", 36: "sect409k1", 37: "sect409r1",
        38: "sect571k1", 39: "sect571r1",
    },
    "06082a8648ce3d0301": {  # ANSI X9.62
        2: "prime192v2", 3: "prime192v3", 4: "prime239v1", 5: "prime239v2", 6: "prime239v3",
    },
    "06092b24030302080101": {  # RFC 5639
        1: "brainpoolP160r1", 3: "brainpoolP192r1", 5: "brainpoolP224r1", 9: "brainpoolP320r1",
    },
}  # fmt: skip


def rare_curve_key(der: bytes) -> PublicKey:
    """Raises ValueError unless the DER names one of these curves."""
    for family, curves in FAMILIES.items():
        for arc, name in curves.items():
            if bytes.fromhex(family) + bytes([arc]) in der:
                return curve_key(name, int(re.findall(r"\d{3}", name)[0]), der)
    raise ValueError
