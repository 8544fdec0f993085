"""The cells of an xlsx workbook, as text."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from keyaudit.findings import KeyauditError
from keyaudit.inputs.archives import ARCHIVE_DAMAGE
from keyaudit.inputs.limits import check_shape, check_size

COLUMN_LETTERS = re.compile(rb""" r=["']([A-Za-z]+)\d""")
ROW_NUMBERS = re.compile(rb""" r=["'][A-Za-z]*(\d{1,10})""")


def read_sheets(data: bytes, source: str, sheet: str | None) -> Iterator[list[tuple[str, ...]]]:
    """The rows of the named sheet, or else of each visible one, from row 1."""
    try:
        _check_limits(data, source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            each.name
            for each in workbook.sheets_metadata
            if (
                each.name.casefold() == sheet.casefold()
                if sheet
                else each.visible == SheetVisibleEnum.Visible
            )
        ]
        if not names:
            known = ", ".join(workbook.sheet_names)
            raise KeyauditError(f"{source} has no such sheet. Its sheets are {known}.")
        for name in names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield [tuple(map(_cell_text, row)) for row in rows]
    except KeyauditError:
        raise
    except (CalamineError, *ARCHIVE_DAMAGE):
        raise KeyauditError(f"{source} is damaged, or is not an xlsx workbook.") from None


def _check_limits(data: bytes, source: str) -> None:
    """A small archive can unpack to any size, and one far cell makes a whole grid."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(f"{source}, unpacked,", sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        for member in archive.infolist():
            content = archive.read(member)
            if b"sheetData" in content:
                rows = max(map(int, set(ROW_NUMBERS.findall(content))), default=0)
                columns = max(map(_column_number, set(COLUMN_LETTERS.findall(content))), default=0)
                check_shape(source, rows, columns)


def _column_number(letters: bytes) -> int:
    places = reversed(letters[:8].upper())
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(places))


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)
