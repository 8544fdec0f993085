"""Django's AUTH_PASSWORD_VALIDATORS."""

import gzip
import zlib
from functools import cache
from pathlib import Path

from keyaudit.estimator.grades import OFFLINE_BITS
from keyaudit.findings import KeyauditError, Location
from keyaudit.inputs.limits import check_size
from keyaudit.inputs.text import decode, open_binary
from keyaudit.policy import traps
from keyaudit.policy.formats.document import MAX_POLICY_BYTES, Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import UNKNOWN, Record, as_text
from keyaudit.policy.formats.syntax.python import Module
from keyaudit.policy.options import build_spec
from keyaudit.policy.patterns import Dissimilar, NotAllDigits
from keyaudit.policy.presets import PRESETS, find_preset
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec
from keyaudit.policy.words import BannedWords, Blocklist, CommonPasswords, ContextWords

SETTING = "AUTH_PASSWORD_VALIDATORS"
BUILT_IN = "django.contrib.auth.password_validation."
KEYAUDIT = "keyaudit.integrations.django.PasswordValidator"
OWN_LIST = Path(__file__).with_name("django-common-passwords.txt.gz")
_OPTIONS = {
    f"{BUILT_IN}MinimumLengthValidator": ("min_length",),
    f"{BUILT_IN}NumericPasswordValidator": (),
    f"{BUILT_IN}CommonPasswordValidator": ("password_list_path",),
    f"{BUILT_IN}UserAttributeSimilarityValidator": ("user_attributes", "max_similarity"),
    KEYAUDIT: ("policy", "min_bits", "context", "user_attributes"),
}
_HASHERS = ("argon2", "bcrypt", "scrypt", "pbkdf2", "md5", "sha1")


def recognises(document: Document) -> bool:
    return bool(document.line_of(rf"(?:{SETTING}|INSTALLED_APPS|ROOT_URLCONF)[ \t]*[=+:.]"))


def read(document: Document) -> list[Spec]:
    module = Module(document)
    draft = Draft(document.name, "Django")
    validators = module.values.get(SETTING, [])
    place = module.places.get(SETTING, document.at(None))
    for doubt in module.doubts_about(SETTING):
        draft.leave_out(f"this statement may change {SETTING}", doubt, *PASSWORD_TOPICS)
        draft.doubtful.update(PASSWORD_TOPICS)
    if validators is UNKNOWN:
        validators = [UNKNOWN]
    if not isinstance(validators, list):
        raise error_at(place, f"{SETTING} should be a list.")
    for validator in validators:
        if validator is UNKNOWN:
            draft.leave_out(
                "a validator comes from code, which is not run", place, *PASSWORD_TOPICS
            )
        elif isinstance(validator, Record) and "NAME" in validator:
            _read_validator(draft, validator)
        else:
            raise error_at(place, f'each of {SETTING} should be like {{"NAME": "dotted.path"}}.')
    _read_hasher(draft, module)
    return [draft.finish()]


def _read_validator(draft: Draft, validator: Record) -> None:
    validator.owner = "Django"
    place = validator.source("NAME")
    if UNKNOWN in (validator.values["NAME"], validator.values.get("OPTIONS")):
        draft.leave_out("this validator depends on code, which is not run", place, *PASSWORD_TOPICS)
        return
    path, options = validator.text("NAME"), validator.child("OPTIONS")
    name = path.rpartition(".")[2]
    if path not in _OPTIONS:
        draft.leave_out(f"{path} is not one of Django's own validators", place, *PASSWORD_TOPICS)
        return
    if strays := [source for _, source in options.others(_OPTIONS[path])]:
        raise error_at(strays[0], f"{name} takes {' and '.join(_OPTIONS[path]) or 'no options'}.")
    for key, source in validator.others(("NAME", "OPTIONS")):
        draft.flag(traps.IGNORED, f"Django reads NAME and OPTIONS, and not {key}", source)
    place = Location(place.path, place.line, name)
    if path == KEYAUDIT:
        _read_keyaudit_rules(draft, options, place)
        _read_keyaudit_floor(draft, options)
    elif name == "NumericPasswordValidator":
        draft.require(NotAllDigits(source=place))
    elif name == "CommonPasswordValidator":
        _read_common(draft, options, place)
    elif name == "UserAttributeSimilarityValidator":
        _read_similarity(draft, options, place)
    elif options.values.get("min_length") is UNKNOWN:
        message = "min_length comes from code, which is not run"
        draft.leave_out(message, options.source("min_length"), "length")
    else:
        draft.require_length(*options.count("min_length", 8))


def _read_keyaudit_rules(draft: Draft, options: Record, place: Location) -> None:
    """A preset's rules for the password itself. A validator cannot lock accounts or expire them."""
    if "policy" not in options:
        return
    source = options.source("policy")
    preset = find_preset(as_text(options.values["policy"]))
    if preset is None:  # A path is relative to the server's working folder, which is not known.
        message = "this policy is no preset, and is not followed; give its file to keyaudit too"
        draft.leave_out(message, source, *PASSWORD_TOPICS)
        return
    spec = build_spec(PRESETS[preset], lambda key: source)
    draft.constraints += spec.constraints
    draft.units = spec.units
    context = options.values.get("context", [])
    entries = context if isinstance(context, list) else [context]
    for rule in (rule for rule in spec.constraints if isinstance(rule, ContextWords)):
        if words := tuple(dict.fromkeys(rule.words([e for e in entries if isinstance(e, str)]))):
            draft.require(BannedWords(words, source=options.source("context")))
        if UNKNOWN in entries:
            draft.leave_out("context comes from code, which is not run", place)


def _read_keyaudit_floor(draft: Draft, options: Record) -> None:
    bits, source = options.values.get("min_bits"), options.source("min_bits")
    if bits is UNKNOWN:
        draft.leave_out("min_bits comes from code, which is not run", source, "blocklist")
    elif bits is not None:
        floor = build_spec({"min_bits": bits}, lambda key: source).min_bits
        draft.min_bits = max(floor or 0, draft.min_bits or 0)
    elif "policy" not in options or find_preset(as_text(options.values["policy"])):
        draft.min_bits = max(OFFLINE_BITS, draft.min_bits or 0)


def _read_similarity(draft: Draft, options: Record, place: Location) -> None:
    limit = options.values.get("max_similarity", 0.7)
    if limit is UNKNOWN:
        draft.leave_out("max_similarity comes from code, which is not run", place)
    elif not isinstance(limit, int | float) or limit < 0.1:
        raise error_at(options.source("max_similarity"), "max_similarity should be 0.1 or more.")
    else:
        draft.require(Dissimilar(limit, source=place))


def _read_common(draft: Draft, options: Record, place: Location) -> None:
    given = options.values.get("password_list_path")
    if given is None:
        draft.require(Blocklist(_own_list(), "Django's list", strips_spaces=True, source=place))
    elif isinstance(given, str) and (path := options.document.path.parent / given).is_file():
        draft.require(Blocklist(_read_list(path), strips_spaces=True, source=place))
        draft.files.append(path)
    else:
        draft.require(CommonPasswords(20_000, stands_in=True, source=place))
        draft.leave_out("the project's own list was not found; a common list stands in", place)


@cache
def _own_list() -> frozenset[str]:
    return _read_list(OWN_LIST)


def _read_list(path: Path) -> frozenset[str]:
    with open_binary(path) as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        try:
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_POLICY_BYTES + 1)
        except (EOFError, zlib.error):
            raise KeyauditError(f"{path} is a damaged gzip file.") from None
    check_size(str(path), len(data), MAX_POLICY_BYTES)
    return frozenset(line.strip() for line in decode(data, str(path)).rstrip("\n").split("\n"))


def _read_hasher(draft: Draft, module: Module) -> None:
    hashers = module.values.get("PASSWORD_HASHERS", ["PBKDF2"])
    if isinstance(hashers, list) and hashers and not module.doubts_about("PASSWORD_HASHERS"):
        first = as_text(hashers[0]).rpartition(".")[2].lower()
        if name := next((name for name in _HASHERS if name in first), None):
            default = Location(name="Django default")
            draft.record("hash", name, module.places.get("PASSWORD_HASHERS", default))
