import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ETC = ROOT / "examples/policies/etc"
JSON = ("--format", "json")


def test_the_example_server_has_the_traps_that_the_guide_names(cli):
    guide = (ROOT / "docs/guides/audit-policies.md").read_text("utf-8")
    named = set(re.findall(r"^\| `([a-z-]+)` \|", guide, re.MULTILINE))
    outcome = cli("policy", "show", ETC, *JSON)
    assert outcome.json["result"]["min_length"] == 8
    assert len(named) == 4
    assert named <= set(outcome.rules)


def test_the_stronger_policy_wins_a_comparison(cli):
    assert "B IS STRONGEST" in cli("policy", "compare", ETC, "nist").out


def test_the_page_has_the_chart_every_clause_and_the_evidence(cli):
    page = cli("policy", "show", ETC, "--format", "html").out
    evidence = "shortest 8 (stated 10), from common-password:1"
    assert all(text in page for text in ("<svg", "RHEL-09-611090", evidence))


def test_the_classic_policy_promises_52_bits_and_admits_password1(cli):
    outcome = cli("policy", "show", "classic", *JSON)
    [policy] = outcome.json["result"]["policies"]
    assert (outcome.code, outcome.json["result"]["min_length"]) == (0, 8)
    assert policy["keyspace"]["passwords"] == 6_273_401_614_552_800
    assert "Password1" in [example["password"] for example in policy["likeliest"]]
    assert "admits-weak-passwords" in outcome.rules
    shares = [point["share"] for point in policy["attack"]["curve"]]
    assert shares == sorted(shares)


def test_another_process_gives_the_same_figures(cli):
    command = ["policy", "show", "stig", *JSON]
    other = subprocess.run([sys.executable, "-m", "keyaudit", *command], capture_output=True)
    assert json.loads(other.stdout) == cli(*command).json


def test_only_a_named_standard_gates(cli, write):
    path = write("length(12) and maxLength(8)")
    broken = cli("policy", "show", path, *JSON)
    assert broken.code == 0
    assert "unsatisfiable-policy" in broken.rules
    assert cli("policy", "show", "nist-mfa", "--standard", "nist").code == 1
    assert cli("policy", "show", "nist-mfa", "--standard", "nist", "--mfa").code == 0
    assert cli("policy", "show", write("deny = 3"), "--standard", "nist").code == 0


def test_a_faster_hash_loses_more_accounts(cli):
    def lost(*options):
        [policy] = cli("policy", "show", "classic", *options, *JSON).json["result"]["policies"]
        return policy["attack"]["offline"]["share"]

    assert lost("--rate", "1") < lost("--hash", "argon2") < lost("--hash", "NTLM")


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_a_sample_is_measured_and_never_shown(cli, write, format):
    strong = "zQ7#vkx!Lp2^xW9mK$e4T"
    sample = write("\n".join(["Password1"] * 3 + [strong, "refusedzq"]), "sample.txt")
    outcome = cli("policy", "show", "classic", "--sample", sample, "--format", format)
    assert outcome.code == 0
    assert not re.search("zQ7#|refusedzq", outcome.out + outcome.err)
    if format == "json":
        attack = outcome.json["result"]["policies"][0]["attack"]
        assert (attack["kind"], attack["sample"]) == ("measured", {"accounts": 5, "accepted": 4})
        assert attack["curve"][10]["share"] == 0.75


def test_many_policies_make_a_table_and_one_can_be_picked(cli, write):
    sites = {f"site{n}.test": {"password-rules": f"minlength: {n};"} for n in range(4, 14)}
    path = write(json.dumps(sites))
    result = cli("policy", "show", path, *JSON).json["result"]
    assert (result["min_length"], len(result["policies"])) == (4, 10)
    assert "site13.test" in cli("policy", "show", path).out
    picked = cli("policy", "show", path, "--name", "site9.test", *JSON)
    assert picked.json["result"]["min_length"] == 9


@pytest.mark.parametrize(
    "text",
    [
        "version = 1",
        "version = 1\nmin_length = 5000",
        "version = 1\nmin_length = 40\nmin_symbols = 30",
        "version = 1\nmin_bits = 900",
        "minlength: 4; maxlength: 4; allowed: digit",
        "minlength: 3; allowed: [~]",
        "[System Access]\nClearTextPassword = 1",
    ],
)
def test_extreme_policies_get_a_report(cli, write, text):
    path = write(text)
    for arguments in (("show", path), ("compare", path, "classic"), ("show", path, *JSON)):
        outcome = cli("policy", *arguments)
        assert (outcome.code, outcome.err) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("show", "gone.conf"), "gone.conf is neither a file nor a preset"),
        (("show", "nist", "--hash", "rot13"), "unknown hash"),
        (("show", "nist", "--rate", "0"), "positive number"),
        (("show", "nist", "--standard", "iso"), "unknown standard"),
        (("show", "nist", "--sample", "gone.txt"), "cannot read gone.txt"),
        (("show", "nist", "--sample", "input"), "no password in input meets nist"),
        (("show", "input", "--output", "input"), "is an input"),
        (("show", "."), "holds no password policy"),
        (("compare", "nist"), "takes 2 to 6 policies"),
    ],
)
def test_what_cannot_run_exits_2(cli, write, arguments, message):
    write("minlen=9")
    outcome = cli("policy", *arguments)
    assert outcome.code == 2
    assert message in outcome.err


def test_a_report_claims_no_more_than_its_input_shows(cli, write):
    lockout = write("deny = 0", "faillock.conf")
    assert "Key space" not in cli("policy", "show", lockout).out
    table = cli("policy", "compare", lockout, "pci").out
    assert re.search(r"shortest password +unknown +12", table)
    assert re.search(r"locked for +30 minutes", table)
    stack = write("password sufficient pam_unix.so\npassword required pam_pwquality.so")
    assert "which is in doubt" in " ".join(cli("policy", "show", stack).out.split())
