"""Repeatable stand-ins for the system's randomness, the clock and the process id.

They are never taken out again, so they belong only in a process that exists for one audit. Even
there, threads other than the one that installed them get the real functions.
"""

import datetime
import gc
import hashlib
import os
import random
import sys
import threading
import time
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
CLOCK, PROCESS_ID = "the clock", "the process id"
TICK_NS = 1_000_000  # Each reading is later than the last, for code that waits for a change.
TWISTER_SEED_BYTES = 2496
_real_datetime = datetime.datetime


@dataclass(slots=True, repr=False)
class Script:
    """What the stand-ins give during one trial, and what was asked of them."""

    seed: bytes
    now_ns: int
    process_id: int = 4242
    flipped_bit: int | None = None
    inverted: range = range(0)  # Bytes, counted from the first that is drawn.
    drawn: int = 0
    ends: list[int] = field(default_factory=list)  # Of each draw.
    touched: set[str] = field(default_factory=set)

    def read(self, size: int, *_: object, **__: object) -> bytes:
        start, self.drawn = self.drawn, self.drawn + size
        data = bytearray(hashlib.shake_256(self.seed + start.to_bytes(8)).digest(size))
        if self.flipped_bit is not None and start <= self.flipped_bit // 8 < self.drawn:
            data[self.flipped_bit // 8 - start] ^= 1 << self.flipped_bit % 8
        self.ends.append(self.drawn)
        return bytes(byte ^ 255 for byte in data) if start in self.inverted else bytes(data)

    def nanoseconds(self, *_: object) -> int:
        self.touched.add(CLOCK)
        self.now_ns += TICK_NS
        return self.now_ns

    def seconds(self, *_: object) -> float:
        return self.nanoseconds() / 1e9

    def pid(self) -> int:
        self.touched.add(PROCESS_ID)
        return self.process_id


class Sources:
    """The real sources, until a `script` is set."""

    def __init__(self) -> None:
        self.script: Script | None = None
        self._thread = threading.get_ident()
        self._stand_ins: dict[int, tuple[object, object]] = {}
        for name in ("urandom", "getrandom"):
            self._add(os, name, Script.read)
        self._add(os, "getpid", Script.pid)
        for name in CLOCKS:
            self._add(time, name, Script.seconds)
            self._add(time, f"{name}_ns", Script.nanoseconds)
        self._stand_ins[id(_real_datetime)] = _real_datetime, self._datetime()
        self._seed_from_script()

    def active(self) -> Script | None:
        return self.script if threading.get_ident() == self._thread else None

    def install(self, clock_class: bool = True) -> None:
        """Replace every reference, so that `from os import urandom` does not escape.

        C extensions check the `datetime` class as they load, so it is replaced only after imports.
        """
        swaps = {
            key: stand_in
            for key, (real, stand_in) in self._stand_ins.items()
            if clock_class or real is not _real_datetime
        }
        for module in list(sys.modules.values()):
            if isinstance(module, types.ModuleType) and module.__name__ != __name__:
                _swap_items(vars(module), swaps)

    def reach_into(self, function: Callable[..., object]) -> Callable[..., object]:
        """The callable, with the references that it holds itself replaced too."""
        swaps: dict[int, Any] = {key: stand_in for key, (_, stand_in) in self._stand_ins.items()}
        if isinstance(function, partial):
            return partial(self.reach_into(function.func), *function.args, **function.keywords)
        if isinstance(
            own := getattr(getattr(function, "__self__", function), "__dict__", None), dict
        ):
            _swap_items(own, swaps)
        inner = getattr(function, "__func__", function)
        if isinstance(inner, types.FunctionType):
            _swap_items(inner.__globals__, swaps)
            inner.__defaults__ = (
                tuple(swaps.get(id(v), v) for v in inner.__defaults__ or ()) or None
            )
            for cell in inner.__closure__ or ():
                for value in gc.get_referents(cell):
                    cell.cell_contents = swaps.get(id(value), value)
        replaced: Callable[..., object] = swaps.get(id(function), function)
        return replaced

    def _add(self, module: object, name: str, scripted: Callable[..., object]) -> None:
        if real := getattr(module, name, None):
            self._stand_ins[id(real)] = real, _StandIn(self, real, scripted)

    def _datetime(self) -> type:
        sources = self

        class AnyDatetime(type):
            def __instancecheck__(cls, instance: object) -> bool:
                return isinstance(instance, _real_datetime)

        class Datetime(_real_datetime, metaclass=AnyDatetime):
            @classmethod
            def now(cls, tz: datetime.tzinfo | None = None) -> Any:
                script = sources.active()
                if not script:
                    return _real_datetime.now(tz)
                return _real_datetime.fromtimestamp(script.seconds(), tz)

            @classmethod
            def utcnow(cls) -> Any:
                return cls.now(datetime.UTC).replace(tzinfo=None)

        return Datetime

    def _seed_from_script(self) -> None:
        """An unseeded `random.Random` reads the system from C, past `os.urandom`."""
        real_seed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None and (script := self.active()):
                a = int.from_bytes(script.read(TWISTER_SEED_BYTES))
            real_seed(generator, a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]


@dataclass(frozen=True, slots=True)
class _StandIn:
    """An object and not a function, so that a class that stores it does not bind it."""

    sources: Sources
    real: Callable[..., Any]
    scripted: Callable[..., object]

    def __call__(self, *arguments: object, **options: object) -> object:
        if script := self.sources.active():
            return self.scripted(script, *arguments, **options)
        return self.real(*arguments, **options)


def _swap_items(names: dict[str, Any], swaps: dict[int, object]) -> None:
    names.update({name: swaps[id(value)] for name, value in names.items() if id(value) in swaps})
