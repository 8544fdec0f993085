"""`[tool.keyaudit]` in the nearest pyproject.toml.

The repository under audit may have written it, so no setting here shows secrets, runs code,
names an output file or uses the network.
"""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    from keyaudit.policy import Policy

Bits = Annotated[float, msgspec.Meta(ge=0)]


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    min_password_bits: Bits | None = None
    min_key_bits: Bits | None = None
    min_entropy: Bits | None = None
    policy: str | None = None
    fail_on: Literal["error", "warning", "note"] = "error"
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def password_policy(self, name: str | None, min_bits: float | None) -> "Policy":
        """The policy of `--policy` and `--min-bits`. These settings fill what they leave open."""
        from keyaudit.policy import Policy

        name = self.policy if name is None else name
        policy = Policy() if name is None else Policy.resolve(name)
        if min_bits is None and policy.spec.min_bits is None:
            min_bits = self.min_password_bits
        return policy if min_bits is None else policy.with_floor(min_bits)


class _Tools(msgspec.Struct, frozen=True):
    keyaudit: Config = Config()


class _Project(msgspec.Struct, frozen=True):
    tool: _Tools = _Tools()


def load_config() -> Config:
    folder = Path.cwd()
    for path in (parent / "pyproject.toml" for parent in (folder, *folder.parents)):
        if path.is_file():
            return _read(path)
    return Config()


def _read(path: Path) -> Config:
    try:
        document = tomllib.loads(path.read_text("utf-8-sig", "replace"))
        config = msgspec.convert(document, _Project).tool.keyaudit
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise KeyauditError(f"{path}: cannot read [tool.keyaudit]: {error}") from None
    if config.policy and (beside := path.parent / config.policy).exists():
        return msgspec.structs.replace(config, policy=str(beside))
    return config
