"""Read the sheets of an Excel workbook."""

import io
import posixpath
import re
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pandas as pd

from fairnb.tables import _content
from fairnb.tables._notes import rows_named
from fairnb.tables._values import UNCALCULATED, Body, Sheet, as_cell, fold

KIND = "an Excel workbook (.xlsx)"


def read(content: bytes, sheet: str | None) -> dict[str, Sheet]:
    """Read the named sheet, or all the sheets."""
    import python_calamine as calamine

    with _content.refusing_damage(KIND):
        archive = ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive is None or "xl/workbook.xml" not in archive.namelist():
        raise ValueError(f"This kind of file, like .xls or .docx, is not read. {_content.FORMS}")
    unpacked = sum(member.file_size for member in archive.infolist())
    _content.check_size(unpacked, _content.MAX_UNPACKED_BYTES, "bytes unpacked")
    with _content.refusing_damage(KIND, calamine.CalamineError):
        book = calamine.load_workbook(io.BytesIO(content))
    names = [s.name for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    chosen = [name for name in names if sheet is None or fold(name) == fold(sheet)]
    if sheet is not None and not chosen:
        raise ValueError(f"There is no sheet {sheet!r}. Pass one of {names} as sheet=.")
    sheets, size = {}, 0
    for name in chosen:
        with _content.refusing_damage(KIND):
            xml = _sheet_xml(archive, name)
        _check_extent(xml, name)
        with _content.refusing_damage(KIND, calamine.CalamineError):
            found = book.get_sheet_by_name(name, load_merged_cells=True)
            formulas = _uncalculated(xml, archive.read("xl/workbook.xml"))
            percentages = _percentages(xml, archive)
        height, width = map(max, zip(found.end or (0, 0), (0, 0), *formulas, strict=True))
        size += (height + 1) * (width + 1)
        _content.check_size(size, _content.MAX_CELLS, "cells")
        grid = pd.DataFrame("", range(height + 1), range(width + 1), object).to_numpy(copy=True)
        rows: list[Any] = found.to_python(skip_empty_area=False, preserve_errors=True)
        for at, row in enumerate(rows):
            grid[at, : len(row)] = [as_cell(getattr(cell, "value", cell)) for cell in row]
        for place in formulas:
            grid[place] = UNCALCULATED
        for at, rows in percentages.items():
            # Beside a plain 79.5, the 0.92 behind "92%" must not pass for a low mark.
            if any(isinstance(x, float | int) and x > 1 for x in np.delete(grid[:, at], rows)):
                shown = [x if isinstance(x, str) else f"{100 * x:.13g}%" for x in grid[rows, at]]
                grid[rows, at] = shown
        sheets[name] = _filled_down(grid, found.merged_cell_ranges)
    return sheets


def check_calculated(body: Body, columns: dict[str, int]) -> None:
    """Refuse formulas with no result in these columns. In others they do not make a person."""
    uncalculated = body.says(UNCALCULATED)
    for name, at in columns.items():
        if len(rows := body.rows[uncalculated[:, at]]):
            raise ValueError(
                f"Column {name!r} has formulas that were never calculated ({rows_named(rows)}). "
                "Open the workbook, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in "
                "LibreOffice) and save it, or leave the column out of columns=."
            )


def check_merged(body: Body, continued: pd.DataFrame | None, columns: dict[str, int]) -> None:
    """Refuse rows that, in these columns, are only the lower part of the row above."""
    if continued is None or not 1 < len(columns) < len(body.names):
        return
    lower = continued.loc[body.rows, body.codes.columns[[*columns.values()]]].all(axis=1)
    if lower.any():
        raise ValueError(
            f"All of {list(columns)} are merged with the row above, in "
            f"{rows_named(body.rows[lower])}. If a merged block is one person, delete the columns "
            "that are not merged, in a copy. If each row is one, also read a column of their ids."
        )


def _sheet_xml(archive: ZipFile, name: str) -> bytes:
    """A sheet as it is stored, for what calamine does not report: its formulas and extent."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    [link] = [v for s in sheets if s.get("name") == name for k, v in s.items() if k[-3:] == "}id"]
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [target] = [each.attrib["Target"] for each in links if each.get("Id") == link]
    return archive.read(posixpath.normpath(posixpath.join("/xl", target))[1:])


def _place(address: str) -> tuple[int, int]:
    from xlsxwriter.utility import xl_cell_to_rowcol

    return xl_cell_to_rowcol(address)


def _check_extent(xml: bytes, name: str) -> None:
    """Refuse a few far-flung cells, since calamine would lay out all the empty ones between."""
    cells = re.findall(rb'c r="([A-Z]+)([0-9]+)"[^>]*(?<!/)>', xml) or [(b"A", b"1")]
    column = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters))
    corner = f"{column.decode()}{max(int(row) for _, row in cells)}"
    height, width = _place(corner)
    if (height + 1) * (width + 1) > 500_000 + 100 * len(cells):
        raise ValueError(
            f"Sheet {name!r} is mostly empty, but has something as far out as {corner}. Delete "
            "the rows and columns beyond the table, or name another sheet in sheet=."
        )


def _uncalculated(xml: bytes, book: bytes) -> list[tuple[int, int]]:
    """The formulas that have no result, or only the 0 that some programs store in its place."""
    if not re.search(rb"<(\w+:)?f[ >/]", xml):
        return []
    results = {}
    for cell in fromstring(xml).iterfind(".//{*}c/{*}f/.."):
        result = cell.findtext("{*}v")
        is_text = (result, cell.get("t")) == ("", "str")
        results[_place(cell.attrib["r"])] = "empty text" if is_text else result
    stale = re.search(rb"fullCalcOnLoad=.(1|true)", book)
    live = {column for (_, column), result in results.items() if result and result != "0"}
    return [at for at, result in results.items() if not result or (stale and at[1] not in live)]


def _percentages(xml: bytes, archive: ZipFile) -> dict[int, list[int]]:
    """In each column, the rows that are shown as percentages."""
    styled = "xl/styles.xml" in archive.namelist()
    styles = fromstring(archive.read("xl/styles.xml") if styled else "<none/>")
    own = [x for x in styles.iterfind("{*}numFmts/*") if re.search("0 ?%", x.attrib["formatCode"])]
    forms = {"9", "10", *(x.get("numFmtId") for x in own)}
    looks = [n for n, x in enumerate(styles.iterfind("{*}cellXfs/*")) if x.get("numFmtId") in forms]
    found: dict[int, list[int]] = {}
    for look in looks:
        for address in re.findall(rb'c r="(\w+)" s="%d"[^>]*(?<!/)>' % look, xml):
            row, column = _place(address.decode())
            found.setdefault(column, []).append(row)
    return found


def _filled_down(grid: Any, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Sheet:
    """Fill merged cells downwards. Across must wait, or a title would pass for a row of cells."""
    # A row with nothing of its own is only the lower half of the row above.
    in_use, merged, continued = (grid != "").any(axis=1), [], np.zeros(grid.shape, dtype=bool)
    for (top, left), (bottom, right) in ranges:
        continued[top + 1 : bottom + 1, left : right + 1] = True
        for at in range(top, min(bottom + 1, len(grid))):
            if in_use[at] and left < grid.shape[1]:
                grid[at, left] = grid[top, left]
                merged.append((at + 1, left, right))
    cells = pd.DataFrame(grid, range(1, len(grid) + 1), dtype=object)
    return Sheet(cells, None, merged, pd.DataFrame(continued, cells.index))
