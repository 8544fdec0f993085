"""What a variable's name says about its value. The word lists are model-written."""
# ruff: noqa: SIM905

import re

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
PASSWORD_WORD = re.compile(
    r"\w*(password|passwort|passwd|passphrase)s?|(?!(by|com|sur|multi|low|high)pass)\w*pass"
    r"|(db|admin|root|user|smtp|mail|master|ssh|store|key)?(pwd|pw)"
    r"|passcode|passw|passwrd|psw|pswd|psk|pin|kennwort|senha|contrasena"
)
KEY_WORD = re.compile(
    r"\w*(secret|token|credential)s?|pepper|salt|pat|auth|authorization|masterauth|mnemonic"
    r"|(access|account|api|app|auth|encryption|master|private|secret|signing)?keys?"
)
# After the secret word, these say that the value is about a secret and not the secret itself.
ABOUT = frozenset(
    "addr address algo algorithm alg age arn attempts audience backend bits bytes chars class cmd "
    "command complexity contract converter cookie cost count days decimals deserializer digest dir "
    "directory disabled domain driver duration enable enabled encoder encoding encryption endpoint "
    "env exp expiration expire expires expiry factor field file filename fingerprint format hash "
    "hasher header hint history host hours id ids interval issuer iterations label len length "
    "level life lifespan lifetime limit location manager max method min minutes mode model ms name "
    "namespace param path pattern policy port prefix prompt provider question ref regex region "
    "required reset rotation rounds scheme scope scopes seconds serializer size source storage "
    "store strategy strength suffix symbol table template time timeout ttl type uri url validity "
    "vault version".split()
)
# These say so only at the end, as they may also tell whose secret it is.
OWNER = frozenset("email login server service user username".split())
# Before the secret word, these make it a switch, a limit or the name of a stored secret.
SWITCH = frozenset("allow disable enable has hide is require show skip use".split())
QUALIFIER = frozenset("empty existing max min no pull random".split())
TOKEN_KIND = frozenset("access admin api auth bearer bot".split())
VAGUE = frozenset("auth authorization pat pin".split())
PUBLIC_KEY = frozenset(
    "anon cache foreign group hot i idempotency lookup object partition primary project pub public "
    "publishable queue range routing row shard site sort translation".split()
)
PUBLIC_ENDING = re.compile(r"\w*(database|host|hostname|hosts|port|user|username)")
PUBLIC = frozenset(
    "account bucket ca cert certificate connection crt db dbname debug engine environment from "
    "origins project pub release schema sslmode tenant timezone tz zone".split()
)
# A shell's folders, a switch of MySQL's, and what front-end tools build into a public page.
NO_SECRET = re.compile(
    r"(OLD)?PWD$|\w+_RANDOM_ROOT_PASSWORD$|((EXPO|NEXT|NUXT)_)?PUBLIC_(?!.*(SECRET|PASS|PRIVATE))"
)


def names_secret(name: str) -> bool:
    words = _words(name)
    if words[-2:] == ["erlang", "cookie"]:
        return True
    found = [index for index, word in enumerate(words) if _is_secret_word(word)]
    if not found or NO_SECRET.match(name):
        return False
    word, before, after = words[found[-1]], words[: found[-1]], words[found[-1] + 1 :]
    if ABOUT.intersection(after) or OWNER.intersection(after[-1:]):
        return False
    if SWITCH.intersection(before[:1]) or QUALIFIER.intersection(before[-1:]):
        return False
    if len(found) > 1:
        return True
    if word == "tokens":
        return bool(TOKEN_KIND.intersection(before[-1:]))  # The others are a language model's.
    if word in ("key", "keys"):
        return not PUBLIC_KEY.intersection(before[-2:])
    # Such words start many other names, as in AUTH_REALM and PASS_THROUGH.
    return not (after and (word in VAGUE or (word == "pass" and not before)))


def names_password(name: str) -> bool:
    """Whether it ends in a word for what people choose, which may be as short as `1`."""
    return any(map(PASSWORD_WORD.fullmatch, _words(name)[-1:]))


def names_login(name: str) -> bool:
    """Whether its value may be a user's name and a password together."""
    return _words(name)[-1:] in (["auth"], ["authorization"], ["credentials"], ["creds"])


def names_public(name: str) -> bool:
    """Whether a value is no secret even among secrets, as a host or a certificate is not."""
    return any(
        word in ABOUT or word in OWNER or word in PUBLIC or PUBLIC_ENDING.fullmatch(word)
        for word in _words(name)[-1:]
    )


def _is_secret_word(word: str) -> bool:
    return bool(PASSWORD_WORD.fullmatch(word) or KEY_WORD.fullmatch(word))


def _words(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]
