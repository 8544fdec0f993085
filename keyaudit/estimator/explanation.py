"""Puts an estimate into words. Nothing here sees the secret, and figures are rounded."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from keyaudit.estimator.grades import OFFLINE_BITS, Grade, describe_count

if TYPE_CHECKING:
    from keyaudit.estimator.result import Estimate

CLOSE_BITS = 3
DICEWARE_WORD_BITS = math.log2(7776)

_ATTACKS = {
    "leaked": "It is in the lists of leaked passwords that attackers try first.",
    "default": "It is a vendor's default password, and scanners try every one of those.",
    "documentation": "It is an example key from public documentation, so it is no secret.",
    "placeholder": "It is placeholder text, of the kind that configuration templates ship with.",
    "phrase": "It is a well-known phrase. Attackers try each as one guess, however long it is.",
    "constant": "It is a famous number, which an attacker looks up instead of guessing.",
    "corporate": (
        "It has the shape that people choose to satisfy a password policy: a word, then a year "
        "or a common ending. Attackers try that shape early."
    ),
    "dictionary": "A word list with the usual rules finds it: it is {parts}.",
    "name": "It is made of personal names, which attackers list and combine: it is {parts}.",
    "composed": "It can be read as {parts}, and attackers guess such parts whole.",
    "sentence": "It is ordinary language, in which each word makes the next easier to guess.",
    "date": "It is a date, and a century holds only 36,525 of those.",
    "address": "It is an e-mail or web address, made of common names and sites.",
    "pattern": "It follows a pattern, so its first characters give away the rest: it is {parts}.",
    "diceware": (
        "It is words from a published passphrase list. The figure holds only if dice or a "
        "program chose them."
    ),
    "encoded": "It is hex, base32 or base64 of a weaker secret. Encoding adds length, not guesses.",
    "digest": "It is the hash of a common password. It looks random, but anyone can compute it.",
    "random": (
        "No pattern was found, so the attacker must try every string of its kind. The figure "
        "holds only if it was drawn at random: one secret cannot show a flawed generator."
    ),
}
_DISGUISE_ADVICE = {
    "capitalised": "Do not count on a capital first letter: it is the first thing tried.",
    "all capitals": "Do not count on capitals throughout: they cost about two guesses for one.",
    "leetspeak": "Swapping letters for digits and symbols adds little: cracking rules undo it.",
    "reversed": "Writing a word backwards adds little: it is a standard cracking rule.",
    "look-alike characters": "Look-alike characters add little, and may be hard to type again.",
    "Russian layout": "Typing on another keyboard layout is a well-known trick.",
}
_PART_ADVICE = {
    "context word": "Leave out names that an attacker knows: the user's, the site's, the firm's.",
    "recent year": "Leave out the year: there are only a few to try, and next year's is known.",
    "date": "Leave out dates, above all birthdays, which an attacker can look up.",
    "common ending": "Digits and symbols at the end add little: attackers append them by rule.",
    "keyboard walk": "Avoid runs of neighbouring keys.",
    "sequence": "Avoid counting through digits or the alphabet.",
    "repeat": "Repeating a part adds length, but hardly any guesses.",
}
_PUBLIC = ("leaked", "default", "documentation", "placeholder", "digest")
_KEYS = ("documentation", "placeholder", "digest", "encoded")
_UNCOUNTED = ("letters", "characters", "pinyin", "Russian on Latin keys", "encoded text")


@dataclass(frozen=True, slots=True)
class Explanation:
    verdict: str
    reason: str  # What an attacker exploits.
    gap: str  # How far the entropy figures are off, and why.
    advice: tuple[str, ...]

    def __str__(self) -> str:
        return "\n\n".join([self.verdict, self.reason, self.gap, " ".join(self.advice)]).strip()


def explain(estimate: "Estimate") -> Explanation:
    bits = round(estimate.guess_bits, 1)
    count = describe_count(bits)
    guesses = "1 guess" if count == "1" else f"{count} guesses"
    verdict = f"About {guesses} ({bits} bits): it {estimate.grade.meaning}."
    if not estimate.length:
        return Explanation(verdict, "It is empty, which is the first guess.", "", _advice(estimate))
    reason = _ATTACKS[estimate.kind].format(parts=_name_parts(estimate))
    return Explanation(verdict, reason, _gap(estimate), _advice(estimate))


def _name_parts(estimate: "Estimate") -> str:
    kinds = [part.kind for part in estimate.parts if part.kind != "separator"] or ["separator"]
    named = [
        kind
        if kind in _UNCOUNTED
        else f"a {kind}"
        if kinds.count(kind) == 1
        else f"{kinds.count(kind)} {kind}s"
        for kind in dict.fromkeys(kinds)
    ]
    return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def _off_by(claimed: float, actual: float) -> str:
    gap = round(claimed, 1) - round(actual, 1)
    if abs(gap) < CLOSE_BITS:
        return "is about right"
    verb = "overstates" if gap > 0 else "understates"
    return f"{verb} it by {abs(gap):.0f} bits, a factor of {describe_count(abs(gap))}"


def _gap(estimate: "Estimate") -> str:
    bits = estimate.guess_bits
    if estimate.shannon_bits - bits >= CLOSE_BITS:
        shannon = "it counts how often each character occurs, and is blind to their order"
    elif bits - estimate.shannon_bits >= CLOSE_BITS:
        shannon = "it sees only the characters that occur, not those that might have"
    else:
        shannon = "that is luck, since any shuffle of these characters scores the same"
    charset = ""
    if estimate.charset_bits - bits >= CLOSE_BITS:
        random = not estimate.patterned
        charset = ": it assumes " + (
            "a larger alphabet than was used"
            if random
            else "that each character was drawn at random"
        )
    return (
        f"Naive entropy {_off_by(estimate.naive_bits, bits)}: it assumes that any byte is as "
        f"likely as any other. Charset entropy {_off_by(estimate.charset_bits, bits)}{charset}. "
        f"Shannon entropy {_off_by(estimate.shannon_bits, bits)}: {shannon}."
    )


def _advice(estimate: "Estimate") -> tuple[str, ...]:
    if estimate.grade is Grade.STRONG and estimate.kind not in _PUBLIC:
        return ("Use it in one place only: no strength survives reuse or phishing.",)
    words = math.ceil(OFFLINE_BITS / DICEWARE_WORD_BITS) + 1
    if estimate.kind in _KEYS:
        remedy = "Replace it with a random key: run keyaudit generate --kind key."
    else:
        remedy = (
            f"Let chance choose instead: {words} random words give "
            f"{words * DICEWARE_WORD_BITS:.0f} bits. keyaudit generate makes them."
        )
    tips = ["Change it wherever it is in use."] if estimate.kind in _PUBLIC else []
    for part in estimate.parts:
        tips += filter(
            None, [_PART_ADVICE.get(part.kind), *map(_DISGUISE_ADVICE.get, part.disguises)]
        )
    return (*list(dict.fromkeys(tips))[:3], remedy)
