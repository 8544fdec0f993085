import base64
import datetime
import json
import math
import random
import shutil
import subprocess
import sys
import textwrap

import gmpy2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as form
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa

from keyaudit.keys.keyfiles.shared_primes import sharing_a_prime

PEM, DER, SSH = form.Encoding.PEM, form.Encoding.DER, form.Encoding.OpenSSH


def prime(seed, bits=1024):
    return int(gmpy2.next_prime(random.Random(seed).getrandbits(bits) | 3 << bits - 2))


P, Q, R = map(prime, range(3))
CURVE = ec.derive_private_key(2**200 + 12345, ec.SECP256R1())


def public(key, encoding=PEM):
    layout = (
        form.PublicFormat.OpenSSH if encoding is SSH else form.PublicFormat.SubjectPublicKeyInfo
    )
    return key.public_bytes(encoding, layout)


def rsa_public(modulus, encoding=PEM):
    return public(rsa.RSAPublicNumbers(65537, modulus).public_key(), encoding)


def private(layout=form.PrivateFormat.PKCS8, encoding=PEM, lock=None):
    return CURVE.private_bytes(encoding, layout, lock or form.NoEncryption())


def certificate(encoding=PEM):
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.datetime(2024, 1, 1)
    builder = x509.CertificateBuilder(name, name, CURVE.public_key(), 1, day, day)
    return builder.sign(CURVE, hashes.SHA256()).public_bytes(encoding)


def request():
    builder = x509.CertificateSigningRequestBuilder(x509.Name.from_rfc4514_string("CN=test"))
    return builder.sign(CURVE, hashes.SHA256()).public_bytes(PEM)


def number(value):
    return (
        base64.urlsafe_b64encode(value.to_bytes(-(-value.bit_length() // 8))).decode().rstrip("=")
    )


def jwks(*keys):
    return json.dumps({"keys": keys}, indent=1).encode()


@pytest.fixture
def audit(cli, tmp_path):
    def run(content, name="file", output="json"):
        (tmp_path / name).write_bytes(content)
        return cli("keys", name, "-f", output)

    return run


@pytest.mark.parametrize(
    ("make", "bits"),
    [
        (lambda: rsa_public(P * Q), 112),
        (lambda: rsa_public(P * Q, DER), 112),
        (lambda: b'no-pty,command="a b" ' + rsa_public(P * Q, SSH) + b" me@host\n# note\n", 112),
        (lambda: jwks({"kty": "RSA", "n": number(P * Q), "e": "AQAB"}), 112),
        (lambda: rsa_public(prime(5, 512) * prime(6, 512)), 80),
        (lambda: public(ec.derive_private_key(99**20, ec.SECP192R1()).public_key()), 80),
        (lambda: public(ed25519.Ed25519PrivateKey.generate().public_key(), SSH), 128),
        (lambda: public(ed448.Ed448PrivateKey.generate().public_key()), 224),
        (private, 128),
        (lambda: private(encoding=DER), 128),
        (lambda: private(form.PrivateFormat.OpenSSH), 128),
        (lambda: private(form.PrivateFormat.TraditionalOpenSSL), 128),
        (lambda: b"Bag Attributes\r\n" + certificate().replace(b"\n", b"\r\n") + b"the end", 128),
        (lambda: certificate().decode().encode("utf-16"), 128),
        (lambda: certificate(DER), 128),
        (
            lambda: b"tls:\n  cert: |\n" + textwrap.indent(certificate().decode(), "    ").encode(),
            128,
        ),
        (lambda: json.dumps({"private_key": private().decode()}).encode(), 128),
        (request, 128),
        (lambda: jwks({"kty": "oct", "k": number(P >> 960)}), 64),
    ],
)
def test_reads_each_format_and_rates_it_by_the_nist_table(audit, make, bits):
    outcome = audit(make())
    assert (outcome.json["result"]["keys"], outcome.json["result"]["bits"]) == (1, bits)
    assert outcome.code == (bits < 112)


@pytest.mark.parametrize(
    "make",
    [
        lambda: rsa_public(P * int(gmpy2.next_prime(P))),
        lambda: rsa_public(P * Q * 11),
        lambda: rsa_public(P * P),
        lambda: rsa_public(prime(9, 2048)),
        lambda: jwks({"kty": "RSA", "n": number(P * Q), "e": "AQ"}),
        lambda: rsa_public(P * Q, DER)[:-1] + b"\2",
    ],
)
def test_a_broken_key_has_no_bits_and_its_factors_stay_hidden(audit, make):
    outcome = audit(make())
    assert (set(outcome.rules), outcome.json["result"]["bits"]) == ({"broken-key"}, 0)
    assert str(P)[:12] not in outcome.out
    assert f"{P:x}"[:12] not in outcome.out


def test_shared_primes_are_found_across_a_folder(cli, tmp_path):
    (tmp_path / "a.pem").write_bytes(certificate() + private())
    (tmp_path / "b").write_bytes(rsa_public(P * Q))
    (tmp_path / "authorized_keys").write_bytes(b"\n" + rsa_public(P * R, SSH))
    (tmp_path / "notes.md").write_text("Keys start with -----BEGIN PUBLIC KEY-----")
    findings = cli("keys", ".", "-f", "json").json["findings"]
    assert [(f["rule"], f["location"]) for f in findings] == [
        ("shared-prime", "authorized_keys:2"),
        ("shared-prime", "b:1"),
    ]
    outcome = cli("keys", ".", "--exclude", "b", "-f", "json")
    assert (outcome.code, outcome.json["excluded"]) == (0, 1)


def test_a_copy_is_a_duplicate_and_not_a_shared_prime(audit):
    assert audit(rsa_public(P * Q) * 2).rules == ["duplicate-key"]


def test_a_certificate_is_a_duplicate_only_on_another_host(cli, tmp_path):
    for name in ("a/cert.pem", "a/fullchain.pem", "b/cert.pem"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(certificate() * (1 + ("chain" in name)))
    assert cli("keys", "a", "-f", "json").json["findings"] == []
    [finding] = cli("keys", ".", "-f", "json").json["findings"]
    assert (finding["rule"], finding["location"]) == ("duplicate-key", "b/cert.pem:1")


def test_batch_gcd_agrees_with_every_pair():
    primes = [prime(seed, 40) for seed in range(60)]
    moduli = list({math.prod(random.Random(seed).sample(primes, 2)) for seed in range(21)})
    expected = [any(math.gcd(n, m) > 1 for m in moduli if m != n) for n in moduli]
    assert sharing_a_prime(moduli) == expected
    assert set(expected) == {True, False}


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("file", lambda: private()[:-40]),
        ("file", lambda: private()[30:]),
        ("file", lambda: private().replace(b"MIG", b"M!G")),
        ("file", lambda: certificate(DER)[:-9]),
        ("file", lambda: private(lock=form.BestAvailableEncryption(b"x"))),
        ("file", lambda: certificate() + private()[:90] + b"\n" + certificate()),
        ("file", lambda: rsa_public(P * Q, SSH) + b"\n" + rsa_public(Q * R, SSH)[:-8]),
        ("authorized_keys", lambda: rsa_public(P * Q, SSH) + b"\nssh-rsa"),
        ("file", lambda: jwks({"kty": "RSA", "n": 5})),
        ("file", lambda: jwks({"kty": "EC", "crv": "P-256", "x": "AQ", "y": "AQ"})),
        ("key.pem", lambda: number(P).encode()),
        ("key.pem", bytes),
    ],
)
def test_an_unreadable_key_is_never_a_pass(audit, name, make):
    outcome = audit(make(), name, "text")
    assert outcome.code == 2
    assert "internal error" not in outcome.err
    assert private().splitlines()[1][-16:].decode() not in outcome.out + outcome.err


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize(("curve", "bits"), [("secp160r1", 80), ("brainpoolP224r1", 112)])
def test_a_curve_that_the_library_lacks_is_rated_by_its_name(audit, curve, bits):
    made = subprocess.run(["openssl", "ecparam", "-genkey", "-name", curve], capture_output=True)
    if made.returncode:
        pytest.skip("this openssl lacks the curve")
    outcome = audit(made.stdout)
    [key] = outcome.json["result"]["key_files"]
    assert (key["algorithm"], key["bits"], outcome.code) == (f"EC {curve}", bits, bits < 112)


def test_an_encrypted_key_says_how_to_audit_it(audit):
    assert "openssl pkey -pubout" in audit(private(lock=form.BestAvailableEncryption(b"x"))).err


def test_without_the_extra_the_message_names_it(audit, monkeypatch):
    monkeypatch.setitem(sys.modules, "keyaudit.keys.keyfiles.audit", None)
    outcome = audit(certificate())
    assert (outcome.code, "keyaudit[keyfiles]" in outcome.err) == (2, True)


def test_an_ssh_dsa_key_is_weak_and_not_unreadable(audit):
    numbers = (P, prime(3, 160), 2, pow(2, Q, P))
    strings = [b"ssh-dss", *(n.to_bytes(n.bit_length() // 8 + 1) for n in numbers)]
    blob = b"".join(len(string).to_bytes(4) + string for string in strings)
    outcome = audit(b"ssh-dss " + base64.b64encode(blob))
    assert (outcome.code, outcome.json["findings"][0]["message"]) == (1, "DSA-1024 gives 80 bits")


def test_a_command_that_prints_a_key_file_is_not_judged_line_by_line(cli, tmp_path):
    (tmp_path / "key.pem").write_bytes(private())
    outcome = cli("keys", "--run", "cat key.pem")
    assert (outcome.code, "prints a key file" in outcome.err) == (2, True)


def test_a_generated_key_among_key_files_is_named(cli, tmp_path, tokens):
    (tmp_path / "key.pem").write_bytes(private())
    (tmp_path / "master.key").write_text(tokens("hex_128", 1)[0])
    assert "From master.key:1" in cli("keys", "key.pem", "master.key").out
