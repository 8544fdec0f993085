"""Dates and their parts."""

from datetime import date, timedelta

from babel.dates import get_day_names, get_month_names

from wordlists.builder.languages import with_plain_spellings
from wordlists.builder.weights import Weights, blend, fold, tally, uniform

LOCALES = ("de", "fr", "es", "it", "pt", "nl", "pl", "sv", "da", "nb", "fi", "cs", "tr", "id", "ru")
COMPACT_FORMATS = {
    "{d:02}{m:02}{y:02}": 24,
    "{m:02}{d:02}{y:02}": 18,
    "{y:02}{m:02}{d:02}": 8,
    "{d:02}{m:02}{Y}": 18,
    "{m:02}{d:02}{Y}": 8,
    "{Y}{m:02}{d:02}": 7,
    "{d}{m}{Y}": 3,
    "{m}{d}{Y}": 2,
    "{m}{d}{y:02}": 2,
    "{m:02}{Y}": 2,
}


def _year_weight(year: int) -> float:
    """Most dates are birthdays of living adults. The years around today have their own list."""
    if 1970 <= year <= 2012:
        return 1.0
    return 0.4 if 1950 <= year <= 2040 else 0.04


def _named(words: list[str], *others: list[str]) -> Weights:
    """English names, then each other language's."""
    parts = [uniform(fold(word).rstrip(".") for word in names) for names in (words, *others)]
    return with_plain_spellings(blend((len(others), parts[0]), *((1, part) for part in parts[1:])))


def _month_names(locale: str) -> list[str]:
    return [
        name
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for name in get_month_names(width, context, locale).values()
    ]


def _day_names(locale: str) -> list[str]:
    short = get_day_names("abbreviated", locale=locale).values() if locale == "en" else ()
    return [*get_day_names("wide", locale=locale).values(), *short]


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 11 <= day <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def _numbers(last: int) -> Weights:
    return tally((f"{n:0{width}}", 1) for n in range(1, last + 1) for width in (1, 2))


def calendar_lists() -> dict[str, Weights]:
    first, last = date(1930, 1, 1), date(2040, 12, 31)
    days = [first + timedelta(n) for n in range((last - first).days + 1)]
    years = {str(year): _year_weight(year) for year in range(1900, 2100)}
    clock = [f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)]
    return {
        "date": tally(
            (
                form.format(d=d.day, m=d.month, y=d.year % 100, Y=d.year),
                share * _year_weight(d.year),
            )
            for form, share in COMPACT_FORMATS.items()
            for d in days
        ),
        "year": blend((0.65, years), (0.35, tally((y[2:], weight) for y, weight in years.items()))),
        # Weighted by the calendar when the model is loaded.
        "recent year": uniform(str(year)[cut:] for year in range(2000, 2100) for cut in (0, 2)),
        "day": blend((0.85, _numbers(31)), (0.15, uniform(map(_ordinal, range(1, 32))))),
        "month": _numbers(12),
        "month name": _named([*_month_names("en"), "sept"], *map(_month_names, LOCALES)),
        "weekday": _named(*map(_day_names, ("en", *LOCALES))),
        "article": {"the ": 4, "le ": 1, "el ": 1, "den ": 1},
        "weekday separator": {", ": 5, " ": 4, ",": 0.3, "-": 0.3, "_": 0.3},
        "date separator": {
            "/": 4,
            "-": 4,
            ".": 4,
            " ": 4,
            ", ": 2,
            ". ": 1,
            "_": 1,
            " de ": 0.3,
            " of ": 1.5,
            ",": 0.3,
        },
        "date mark": uniform([*"年月日년월일", "년 ", "월 "]),
        "time": blend(
            (0.4, uniform(["t00:00:00", " 00:00:00", "t00:00:00z", "t00:00:00.000z", "t000000z"])),
            (0.6, uniform(lead + time for lead in " t" for time in clock)),
        ),
        "seconds": uniform(f":{second:02}{zone}" for second in range(60) for zone in ("", "z")),
    }
