import base64
import csv
import gzip
import io
import json
import math
import random
import string
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import keyaudit
from keyaudit import KeyauditError, Policy, audit_paths
from keyaudit.audit import frequencies, reuse, verdicts
from keyaudit.audit.rating import rate
from keyaudit.audit.similarity import find_similar
from keyaudit.breaches import RangeApi
from keyaudit.inputs.secrets.records import Batch, Source

FORMATS = ("text", "json", "sarif", "junit", "csv", "html")


def strong(count, length=20, seed=0):
    draw = random.Random(seed)
    alphabet = string.ascii_letters + string.digits
    return ["".join(draw.choices(alphabet, k=length)) for _ in range(count)]


@pytest.fixture
def write(tmp_path):
    def call(lines, name="list.txt"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return tmp_path / name

    return call


def places(report, rule):
    return [finding.location.line for finding in report.findings if finding.rule == rule]


def test_each_secret_gets_the_estimators_figure_with_its_own_context(write):
    rows = [("Zorblax", "quentin.vexler", "Zorblax-vexler7"), ("Other", "jo", "Zorblax-vexler7")]
    vault = write(["title,username,password", *map(",".join, rows)], "vault.csv")
    shown = audit_paths(vault, context="acme", show=True).result["weakest"]
    expected = [keyaudit.estimate(p, ["acme", user, title]).guess_bits for title, user, p in rows]
    assert [entry["bits"] for entry in shown] == [round(bits, 1) for bits in expected]
    assert expected[0] < expected[1] - 10


def disguises(name, draw):
    leet = name.translate(str.maketrans({"a": "4", "e": "3", "o": "()", "k": "|<", "s": "z"}))
    ending = draw.choice(["", "1", "2019!", "_84"])
    plain = [name, name.title(), name.upper(), name[::-1], leet, name[:-1], "dragon", "hunter"]
    data = (name + draw.choice(["", "\n", "\r\n"])).encode()
    base32 = base64.b32encode(data).decode()
    wrapped = [data.hex(), f"0x{data.hex()}", base64.b64encode(data).decode(), base32.lower()]
    labelled = [draw.choice(["base64:", "Basic ", "{SHA}", "ghp_"]) + text for text in wrapped]
    wide = base64.b64encode(data.decode().encode("utf-16le")).decode()
    spaced = [
        data.hex(draw.choice(" -:")),
        "%" + data.hex("%"),
        "".join(f"\\x{b:02x}" for b in data),
    ]
    return [secret + ending for secret in plain] + wrapped + labelled + spaced + [wide]


@pytest.mark.parametrize("context", [[], ["acme"]])
def test_a_list_of_pairs_gets_the_figures_of_one_by_one_rating(context):
    draw = random.Random(0)
    pairs = [("__", "a__b"), ("a1", "a1xq"), ("Zoë", "zoe77"), ("jo", "acme1"), ("", "dragon")]
    for _ in range(150):
        first, last = ("".join(draw.choices("aekosvxz", k=draw.randint(1, 6))) for _ in "12")
        joined = draw.choice(
            [f"{first}.{last}", first + last.title(), f"{first}{last}8", f"{first}84"]
        )
        user = draw.choice([joined, f"{joined}@mail.example"])
        for name in (first, last, first + last, first[0] + last):
            pairs += [(user, secret) for secret in disguises(name, draw)]
    users, secrets = [(user,) if user else () for user, _ in pairs], [s for _, s in pairs]
    rated = rate(Batch(Source(""), secrets, (), contexts=users), tuple(context), Policy())
    expected = [keyaudit.estimate(s, [*context, user]).guess_bits for user, s in pairs]
    assert [pair for pair, a, b in zip(pairs, rated.bits, expected, strict=True) if a != b] == []


@pytest.mark.parametrize("preset", ["nist", "stig", "entra", "cis"])
def test_violations_in_bulk_are_those_of_each_secret(preset):
    policy = Policy.preset(preset)
    secrets = ["password", "aaaaBBBB1234!!!!", "Vexler-is-my-name-1", "éééé", *strong(3)]
    batch = Batch(Source(""), secrets, (), contexts=[("vexler",)] * len(secrets))
    found = rate(batch, ("acme",), policy).violations
    for row, secret in enumerate(secrets):
        expected = set(policy.violations(secret, ["acme", "vexler"]))
        assert {finding for finding, rows in found.items() if row in rows} == expected


def test_a_rule_that_cannot_be_applied_is_noted_once(write):
    settings = 'AUTH_PASSWORD_VALIDATORS = [{"NAME": "shop.validators.Rhymes"}]'
    policy = Policy.load(write([settings], "settings.py"))
    report = audit_paths(write(strong(3)), policy=policy)
    assert [finding.rule for finding in report.findings] == ["rule-not-modelled"]
    assert report.passed


def test_the_weakest_come_first_and_the_very_weakest_in_file_order(write):
    report = audit_paths(write([*strong(1), "kTq83mz", "monkey1", "123456", "dragon"]))
    assert places(report, "guessable") == [3, 4, 5, 2]
    bits = [entry["bits"] for entry in report.result["weakest"]]
    assert bits[:4] == [None, None, None, int(keyaudit.estimate("kTq83mz").guess_bits)]
    assert (report.passed, report.result["guessable"]) == (False, 4)


@pytest.mark.parametrize(
    ("value", "rule"),
    [
        ("minioadmin", "default-secret"),
        ("your_api_key_here", "placeholder-secret"),
        ("your-super-secret-jwt-token-with-at-least-32-characters-long", "placeholder-secret"),
        ("<ask the platform team for it>", "placeholder-secret"),
        ("<Your-Key-V2>", "placeholder-secret"),
        ("@@SERVICE_KEY@@", "placeholder-secret"),
        ("xoxb-your-zulip-bot-token", "placeholder-secret"),
        ("TODO_ask_the_vendor_before_launch", "placeholder-secret"),
        ("sk_test_" + "x" * 24, "placeholder-secret"),
        ("wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "placeholder-secret"),
        ("dragon", "guessable"),
    ],
)
def test_placeholders_and_defaults_fail_however_long(write, value, rule):
    report = audit_paths(write([f"API_KEY={value}"], ".env"))
    assert [finding.rule for finding in report.findings] == [rule]
    assert report.blocks[0].label == "VERY WEAK"


@pytest.mark.parametrize(
    "value",
    ["<r8Kq_2vXz-9LmT4wB>", "maple-your-canyon-drift-pencil-oval", "your-key-x9Kq2vLm8RtZ4wB7"],
)
def test_a_strong_secret_is_no_placeholder_for_its_looks(write, value):
    assert audit_paths(write([f"API_KEY={value}"], ".env")).findings == ()


def test_the_weak_lines_of_a_list_are_named_as_defaults_too(write):
    assert places(audit_paths(write(["dragon", "minioadmin"])), "default-secret") == [2]


def test_a_huge_title_or_user_name_is_no_obstacle(write):
    paths = [
        write([*["a:b"] * 9, f"{'u' * 200_000}:dragon"]),
        write([f"name,password\n{'t' * 200_000},dragon"], "v"),
    ]
    assert audit_paths(paths).result["guessable"] == 11


def test_strong_secrets_pass(write):
    report = audit_paths(write(strong(50)))
    assert (report.passed, report.findings) == (True, ())
    assert not audit_paths(write(strong(50)), min_bits=200).passed


def test_population_figures_match_a_direct_count(write):
    counts = {"123456": 50, "dragon": 20, "Monkey1!": 20, **dict.fromkeys(strong(10), 1)}
    lines = list(Counter(counts).elements())
    result = audit_paths(write(lines), show=True).result
    assert (result["secrets"], result["distinct"], result["reused"]) == (100, 13, 90)
    assert result["shannon_bits"] == pytest.approx(stats.entropy(list(counts.values()), base=2))
    assert result["min_entropy_bits"] == pytest.approx(1)
    assert result["success_bits"]["10"] == pytest.approx(math.log2(10 / 0.97))
    assert result["lengths"][0] == {"length": 6, "secrets": 70}
    assert {"shape": "upper + lower + digits + symbols", "secrets": 20} in result["shapes"]
    bits = keyaudit.guess_bits(lines)
    for band in result["histogram"]:
        inside = (bits >= band["from_bits"]) & (bits < (band["to_bits"] or math.inf))
        assert band["secrets"] == inside.sum()
    assert all(point["share"] == (bits < point["bits"]).mean() for point in result["attack_curve"])

    counted = audit_paths(write(f"{n:7} {p}" for p, n in counts.items()), show=True).result
    for key in ("secrets", "distinct", "shannon_bits", "histogram", "lengths", "shapes", "grades"):
        assert counted[key] == result[key]


def test_no_length_or_shape_of_a_few_secrets_is_told(write):
    result = audit_paths(write(["dragon"] * 9 + ["Monkey1!", *strong(5)])).result
    assert result["lengths"] == [{"length": 20, "secrets": 5}]
    assert result["shapes"] == [{"shape": "mixed throughout", "secrets": 5}]


def test_the_curve_gives_away_no_lone_weak_secret(write):
    assert audit_paths(write([*strong(1200), "dragon"])).result["attack_curve"][0]["bits"] == 20
    assert audit_paths(write(range(1200))).result["attack_curve"][0]["bits"] == 1


def test_reuse_and_near_reuse_are_found_across_files(write):
    same, other = strong(2)
    first = write([same, "Spring2026!", other], "a.txt")
    second = write(["Spring2027!", same], "b.txt")
    report = audit_paths([first, second, first])
    told = {(f.rule, str(f.location)): f.message for f in report.findings if f.severity != "error"}
    assert told == {
        ("reused-secret", f"{first}:1"): f"is the same as {second}:2",
        ("reused-secret", f"{second}:2"): f"is the same as {first}:1",
        ("similar-secret", f"{first}:2"): f"is a small variation of {second}:1",
        ("similar-secret", f"{second}:1"): f"is a small variation of {first}:2",
    }


@pytest.mark.parametrize(
    "pair",
    [
        ("Spring2026!", "spring27"),
        ("P@ssw0rd", "#Password2019"),
        ("Fido1", "fido2024!"),
        ("Tr0ub4dor&3-facebook", "Tr0ub4dor&3-gmail"),
        ("fb.Tr0ub4dor&3", "gmail.Tr0ub4dor&3"),
        ("caf\u00e9-au-lait", "cafe\u0301-au-lait"),
        ("correct horse battery staple", "correct horse buttery staple"),
    ],
)
def test_variations_are_similar(pair):
    assert find_similar([*pair, "unrelated", "123456"]) == {0: 1, 1: 0}


def test_every_single_edit_is_found_among_many_and_nothing_else():
    draw = random.Random(1)
    secrets = strong(10_000, 14)
    for secret in secrets[:300]:
        at, kind = draw.randrange(14), draw.choice([("#", 1), ("#", 0), ("", 1)])
        secrets.append(secret[:at] + kind[0] + secret[at + kind[1] :])
    expected = {n: n + 10_000 for n in range(300)} | {n + 10_000: n for n in range(300)}
    assert find_similar(secrets) == expected


def test_a_shared_prefix_does_not_make_tokens_similar():
    assert not find_similar([f"sk_live_{token}" for token in strong(2000, 24)])


def test_a_policy_counts_those_that_pass_and_are_guessable_anyway(write):
    lines = ["Password1", "dragon", *strong(1), "x" + strong(1, 30, 5)[0].lower()]
    report = audit_paths(write(lines), policy=Policy(min_length=8, min_classes=3))
    assert report.result["policy"]["compliant"] == 2
    assert report.result["policy"]["compliant_but_guessable"] == 1
    assert places(report, "compliant-but-guessable") == [1]
    assert places(report, "too-short") == [2]
    assert places(report, "missing-class") == [2, 4]


def test_breaches_are_found_in_strong_secrets_too(write, service):
    lines = strong(3)
    service.breached = {lines[1]: 4321}
    report = audit_paths(write(lines), breaches=RangeApi(service.url))
    assert (places(report, "breached"), report.result["breached"]) == ([2], 1)
    assert "4,321" not in report.findings[0].message


def test_a_failed_look_up_is_not_a_pass(cli, write, service):
    service.script = [(403, {}, b"")]
    outcome = cli("audit", write(strong(1)), "--pwned-url", service.url, "-f", "json")
    assert (outcome.code, outcome.json["passed"]) == (2, False)
    assert outcome.json["result"]["breached"] is None
    assert "status 403" in outcome.err


def test_a_list_too_long_for_the_service_sends_it_nothing(write, service):
    report = audit_paths(write(f"dragon{n}" for n in range(20_001)), breaches=RangeApi(service.url))
    assert (service.requests, report.result["breached"]) == ([], None)
    assert "at most 20,000 secrets" in report.unreadable[0]


def test_check_looks_breaches_up_too(cli, service):
    [secret] = strong(1)
    assert cli("check", "--pwned-url", service.url, stdin=secret).code == 0
    service.breached = {secret: 1}
    assert cli("check", "--pwned-url", service.url, "-f", "json", stdin=secret).rules == [
        "breached"
    ]
    service.script = [(403, {}, b"")]
    assert cli("check", "--pwned-url", service.url, stdin=secret).code == 2


def test_findings_are_bounded_and_ignoring_one_file_keeps_the_others_failure(write):
    first = write([f"dragon{n}" for n in range(9)], "a.txt")
    second = write(["kTq83mz"], "b.txt")
    report = audit_paths([first, second], limit=3)
    guessable = [f for f in report.findings if f.rule == "guessable"]
    assert [f.message[:6] for f in guessable[3:]] == ["6 more", "1 more"]
    assert not report.ignoring(["guessable:*a.txt"]).passed


def test_a_leak_is_counted_but_does_not_stop_a_vault_being_compared(write, monkeypatch):
    monkeypatch.setattr(reuse, "MAX_COMPARED_LINES", 150)
    monkeypatch.setattr(verdicts, "LEAK_ROWS", 150)
    leak = write([f"dragon{n % 100}" for n in range(200)])
    vault = write(["name,password", *(f"{name},{strong(1)[0]}" for name in "ab")], "vault.csv")
    report = audit_paths([leak, vault])
    assert (report.result["distinct"], report.result["reused"]) == (101, 202)
    assert len(report.result["weakest"]) == verdicts.LISTED_OF_A_LEAK
    assert [f.location.path for f in report.findings if f.rule == "not-compared"] == [str(leak)]
    reused = [f.location for f in report.findings if f.rule == "reused-secret"]
    assert [place and place.name for place in reused] == ["a", "b", None]


def zipf_stream(size):
    ranks = np.random.default_rng(0).zipf(1.08, size)
    values, kinds = np.unique(ranks, return_inverse=True)
    return np.random.default_rng(1).integers(-(2**63), 2**63 - 1, len(values))[kinds]


def count_in_batches(stream):
    counter = frequencies.Frequencies()
    for batch in np.array_split(stream, len(stream) // 10_000):
        counter.add(batch, np.ones(len(batch), np.int64))
    return counter


def test_frequencies_are_exact_within_the_budget():
    stream = zipf_stream(700_000)
    counter = count_in_batches(stream)
    assert counter.spectrum() == Counter(Counter(stream.tolist()).values())
    assert counter.exact


def test_past_the_budget_frequencies_are_close_and_the_commonest_exact(monkeypatch):
    monkeypatch.setattr(frequencies, "BUDGET_BYTES", 2_500_000)
    monkeypatch.setattr(frequencies, "KEPT_IN_CUT_SHARD", 200)
    stream = zipf_stream(2_000_000)
    counter, truth = count_in_batches(stream), np.unique(stream, return_counts=True)[1]
    spectrum = counter.spectrum()
    assert not counter.exact
    assert sum(spectrum.values()) == pytest.approx(len(truth), rel=0.01)
    assert sum(uses * n for uses, n in spectrum.items()) == pytest.approx(len(stream), rel=0.01)
    assert sorted(spectrum)[-50:] == np.unique(truth)[-50:].tolist()


def test_other_files_are_audited_beside_a_bad_one(cli, write, tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    lines = ["dragon", "x" * 20_000, "\ufb2c" * 4000]
    outcome = cli("audit", "binary", write(lines), "missing.csv", "-f", "json")
    assert (outcome.code, outcome.json["result"]["secrets"]) == (2, 1)
    for cause in ("binary is a binary file", "list.txt:2 has a secret of over", "read missing"):
        assert cause in outcome.err


def test_nothing_to_audit_is_not_a_pass(cli, write):
    outcome = cli("audit", write(["PORT=80"], ".env"))
    assert (outcome.code, outcome.out) == (2, "")
    assert "no secrets" in outcome.err
    with pytest.raises(KeyauditError, match="no secrets"):
        audit_paths([])


def test_standard_input_and_settings(cli, write):
    assert cli("audit", "-", stdin=gzip.compress(b"dragon\n")).code == 1
    write(["[tool.keyaudit]", "min-password-bits = 0", 'exclude = ["*.old"]'], "pyproject.toml")
    write(["dragon"]), write(["\0" * 9], "list.old")
    outcome = cli("audit", ".", "-f", "json")
    assert (outcome.code, outcome.json["excluded"]) == (0, 1)


def test_a_report_never_replaces_a_file_that_was_audited(cli, write):
    path = write(["dragon"])
    assert cli("audit", ".", "-o", path).code == 2
    assert path.read_text() == "dragon\n"


def test_a_database_opens_by_pipe_or_environment(cli, shared, monkeypatch):
    database = shared("samples/exports/keepass-recycle-bin.kdbx")
    assert cli("audit", database, "-f", "json", stdin="123\n").json["result"]["secrets"] == 5
    monkeypatch.setenv("KEYAUDIT_KDBX_PASSWORD", "zq9marker")
    outcome = cli("audit", database)
    assert outcome.code == 2
    assert "wrong master password" in outcome.err
    assert "zq9marker" not in outcome.out + outcome.err
    monkeypatch.setitem(sys.modules, "pykeepass", None)
    assert "keyaudit[kdbx]" in cli("audit", database).err


def test_csv_cells_are_never_formulas(cli, write):
    vault = write(["name,password", "=1+1,dragon", '" @SUM(A1)",dragon'], "vault.csv")
    rows = list(csv.DictReader(io.StringIO(cli("audit", vault, "-f", "csv").out)))
    assert [row["name"] for row in rows] == ["'=1+1", "'@SUM(A1)"] * 2
    assert [row["severity"] for row in rows] == ["error", "error", "warning", "warning"]
    assert all(row["fix"] for row in rows)


MARKER = "Zqxjv7wk"
PLANTED = {
    "list.txt": f"{MARKER}\n{MARKER}\n{MARKER}1\n{MARKER * 2000}\n",
    "pairs.txt": f"{MARKER}:{MARKER}\n",
    "vault.csv": f"name,url,username,password\n{MARKER},https://u:{MARKER}@a.example,u,{MARKER}\n",
    "vault.json": json.dumps({"items": [{"name": MARKER, "login": {"password": MARKER}}]}),
    ".env": f'DB_URL=pg://u:{MARKER}@db/x\n{MARKER}\nA_TOKEN="{MARKER}\n',
    "secret.yaml": f"kind: Secret\ndata:\n  a: {base64.b64encode(MARKER.encode()).decode()}\n",
    "bad.yaml": f"kind: Secret\ndata:\n  a: {MARKER}!\n",
    "broken.yaml": f"kind: Secret\ndata: *{MARKER}\n",
    "broken.json": f'{{"items": [{MARKER}',
    "broken.xml": f"<KeePassFile><{MARKER}>&{MARKER};",
    "broken.csv": f'name,username,password\na,b,"{MARKER}',
    "wide.csv": f"name,username,password\na,b,{MARKER},{MARKER}\n",
    "headless.csv": f"a,{MARKER},c\n" * 5,
    "binary": f"\0\1\2\3{MARKER}",
}


@pytest.mark.parametrize("format", FORMATS)
def test_no_trace_of_a_secret_in_any_format_or_error(cli, tmp_path, service, format):
    import hashlib

    for name, text in PLANTED.items():
        (tmp_path / name).write_text(text)
    service.breached = {MARKER: 987_654}
    options = ("--format", format, "--policy", "nist", "--pwned-url", service.url)
    outcome = cli("audit", *PLANTED, *options, "--min-bits", "99")
    assert outcome.code == 2
    assert "breached" in outcome.out
    printed = (outcome.out + outcome.err).replace(",", "").lower()
    pieces = [MARKER[start : start + 4] for start in range(5)]
    encoded = [base64.b64encode(MARKER.encode()).decode()[:8], MARKER.encode().hex()[:10]]
    digests = [hashlib.new(name, MARKER.encode()).hexdigest()[:8] for name in ("sha1", "sha256")]
    assert not [t for t in (*pieces, *encoded, *digests, "987654") if t.lower() in printed]
    assert MARKER in cli("audit", "list.txt", *options, "--show").out


def test_a_password_given_as_a_path_is_not_repeated(cli):
    outcome = cli("audit", MARKER)
    assert (outcome.code, outcome.err) == (2, "keyaudit: path 1 is no file or folder.\n")


def test_no_trace_in_reprs_or_tracebacks(tmp_path):
    import traceback

    for name, text in PLANTED.items():
        (tmp_path / name).write_text(text)
        try:
            report = audit_paths(tmp_path / name)
            seen = repr((report, report.result, report.blocks))
        except KeyauditError as error:
            seen = "".join(traceback.format_exception(error))
        assert MARKER not in seen


def test_findings_are_ordered_worst_first(write):
    report = audit_paths(write(["dragon", "dragon", "dragon1", *strong(1) * 2]))
    assert all(a.severity.level >= b.severity.level for a, b in pairwise(report.findings))
    assert places(report, "reused-secret") == [1, 2, 4, 5]


@pytest.mark.parametrize("options", [["loop"], ["loop", "-f", "sarif"], ["-o", "loop/report"]])
def test_a_loop_of_links_is_named_as_the_fault(cli, tmp_path, options):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "list.txt").write_text("dragon\n")
    outcome = cli("audit", "list.txt", *options)
    assert outcome.code == 2
    assert "symbolic links" in outcome.out + outcome.err
