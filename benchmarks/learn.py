"""How fast lessons open and the live tools answer, and whether generated secrets pass."""

import secrets
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from harness import KEYAUDIT, best_seconds, header, process_cost, row

from keyaudit import Policy, audit_keys, guess_bits
from keyaudit.estimator.grades import OFFLINE_BITS
from keyaudit.estimator.sampling import diceware_words, draw
from keyaudit.generate import recipe
from keyaudit.learn import COURSE
from keyaudit.learn.web.tools import MAX_TYPED

SECRETS = 10_000


@contextmanager
def fresh_server() -> Iterator[HTTPConnection]:
    command = [KEYAUDIT, "learn", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[1]).netloc
            with closing(HTTPConnection(address)) as connection:
                seconds_for(connection, "/")
                yield connection
        finally:
            server.terminate()


def seconds_for(connection: HTTPConnection, path: str, form: dict | None = None) -> float:
    start = time.perf_counter()
    connection.request("POST" if form else "GET", path, urlencode(form).encode() if form else None)
    reply = connection.getresponse()
    reply.read()
    assert reply.status == 200
    return time.perf_counter() - start


def spread(seconds: list[float]) -> str:
    centiles = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {1000 * centiles[49]:.1f} ms, 99th centile {1000 * centiles[98]:.1f} ms"


def live_tools() -> None:
    typed = [text[:end] for text in draw(150, seed=8) for end in range(1, len(text) + 1)]
    pasted = [" ".join(draw(MAX_TYPED, seed))[:MAX_TYPED] for seed in range(50)]
    with fresh_server() as server:
        for name, texts in (("a keystroke", typed), (f"{MAX_TYPED:,} pasted characters", pasted)):
            times = [seconds_for(server, "/tools/meter", {"text": text}) for text in texts]
            row(f"meter, {name}, over HTTP", spread(times), target="≤ 20 ms")
        forms = [{"bits": bits, "bias": 80, "fixed": 10} for bits in range(8, 257)]
        row(
            "curve, a slider's step",
            spread([seconds_for(server, "/tools/curve", f) for f in forms]),
        )


def lessons() -> None:
    for topic in COURSE:
        terminal = process_cost([KEYAUDIT, "learn", topic.name], repeat=3).seconds
        with fresh_server() as server:
            served = seconds_for(server, f"/lessons/{topic.name}")
        figures = f"{terminal:.2f} s in the terminal, {served:.2f} s first served"
        row(f"lesson `{topic.name}` opens", figures, target="≤ 2 s")
    handout = process_cost([KEYAUDIT, "learn", "--format", "html"])
    row("the whole handout", f"{handout.seconds:.2f} s")


def generated() -> None:
    recipes = {f"--kind {kind}": recipe(kind) for kind in ("passphrase", "password", "key")}
    recipes["--policy stig"] = recipe(policy=Policy.preset("stig"))
    for option, made in recipes.items():
        sample = [made.draw() for _ in range(SECRETS)]
        report, strong = audit_keys(sample), (guess_bits(sample) >= OFFLINE_BITS).sum()
        seconds = process_cost([KEYAUDIT, "generate", *option.split()], repeat=3).seconds
        verdict = f"`keys` {'passes' if report.passed else 'FAILS'} at {report.bits:g} bits"
        figures = f"{seconds:.2f} s; {verdict}; {strong:,} of {SECRETS:,} pass `check`"
        row(f"`generate {option}`", figures, target="passes both")
    words, made = diceware_words(), recipe("passphrase")
    ours, usual = (
        best_seconds(lambda make=make: [make() for _ in range(SECRETS)])
        for make in (made.draw, lambda: "-".join(secrets.choice(words) for _ in range(10)))
    )
    rate = f"{SECRETS / ours:,.0f}/s ({usual / ours:.1f}x)"
    row("ten-word passphrases", rate, f"`secrets.choice` {SECRETS / usual:,.0f}/s")


if __name__ == "__main__":
    header("Lessons and generated secrets")
    live_tools()
    lessons()
    generated()
