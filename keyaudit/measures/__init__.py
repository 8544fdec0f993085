"""Information theory and guessing, on distributions and samples. It knows no passwords."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyaudit.measures.curve import GuessCurve as GuessCurve
    from keyaudit.measures.curve import guess_chart as guess_chart
    from keyaudit.measures.distribution import Distribution as Distribution
else:
    # Each module loads on first use, so that importing this package does not import numpy.
    _NAMES = {
        "curve": ("GuessCurve", "guess_chart"),
        "distribution": ("Distribution",),
    }
    _HOMES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
