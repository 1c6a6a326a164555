"""Find a file's table: its sheet, its header, and the columns under that."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from fairnb.tables._notes import Note, rows_named
from fairnb.tables._values import NEARBY, Body, Sheet, as_number, distinct, fold, quote, tidy

ADD_ONE = "If the file has no header, add a first row that names each column."


def locate(
    sheets: dict[str, Sheet],
    columns: list[str] | None,
    header_row: int | None,
    skip_rows: Collection[int],
    notes: list[Note],
) -> tuple[Sheet, int]:
    """Choose the one sheet that holds the table, and its header row."""
    headers, widths, contents = {}, {}, {}
    for name, sheet in sheets.items():
        cells = sheet.cells.drop(list(skip_rows), errors="ignore") if skip_rows else sheet.cells
        sheets[name] = sheet._replace(cells=cells)
        top = cells.head(NEARBY) if header_row is None else cells[cells.index == header_row]
        rows = {n: [*map(tidy, row)] for n, *row in top.itertuples() if any(map(tidy, row))}
        widest = _spanning(rows)
        held = f"has {[*filter(None, rows[widest])][:50]}" if widest is not None else "is empty"
        contents[name] = f"Sheet {name!r} {held}." if name else f"The file {held}."
        fits = [n for n in rows if {*map(fold, columns or [])} <= {*map(str.casefold, rows[n])}]
        if fits:
            headers[name] = fits[0] if columns or widest is None else widest
            widths[name] = sum(map(bool, rows[headers[name]]))
    # A cover sheet is a single column of prose.
    found = [name for name in headers if columns or widths[name] > 1] or list(headers)
    if len(found) > 1:
        raise ValueError(
            f"{len(found)} sheets fit. Choose one, as in sheet={found[0]!r}. "
            + " ".join(contents[name] for name in found)
        )
    if not found:
        problem = "Found no table" if columns is None else f"No row has all the columns {columns}"
        advice = f"Use the file's own headings. {ADD_ONE}" if columns else ADD_ONE
        where = f" at header_row={header_row}" if header_row else ""
        raise ValueError(f"{problem}{where}. {' '.join(contents.values())} {advice}")
    if len(sheets) > 1:
        notes.append(Note("Read one sheet of several", f"{found[0]!r}, of {list(sheets)}"))
    return sheets[found[0]], headers[found[0]]


def _spanning(rows: dict[int, list[str]]) -> int | None:
    """The first row that fills as many cells as is usual, as a title does not."""
    sizes = {number: sum(map(bool, row)) for number, row in rows.items()}
    counts = Counter(size for size in sizes.values() if size > 1)
    usual = max(counts, key=lambda size: (counts[size], size), default=1)
    # A column of row numbers often has no name.
    return next(
        (n for n, size in sizes.items() if size + (size > 1 > len(rows[n][0])) >= usual), None
    )


def body_under(sheet: Sheet, header: int, notes: list[Note]) -> Body:
    """The rows below the header, in the columns that have a name or a value."""
    above = sheet.cells.loc[: header - 1].map(tidy)
    if len(titles := above[(above != "").any(axis=1)]):
        notes.append(Note("Skipped the text above the header", quote(titles.index, titles.iloc[0])))
    names = [*map(tidy, sheet.cells.loc[header])]
    first, last = np.flatnonzero([*map(bool, names)])[[0, -1]]
    cells = sheet.cells.loc[header + 1 :]
    grid = cells.to_numpy(copy=bool(sheet.merged))
    merged = [each for each in sheet.merged if each[0] in cells.index]
    banners = [number for number, left, right in merged if left <= first < last <= right]
    for number, left, right in merged:
        row = grid[cells.index.get_loc(number)]
        row[left : right + 1] = "" if number in banners else row[left]
    if banners:
        notes.append(Note("Skipped text merged across the whole table", rows_named(banners)))
    if filled := sorted({number for number, _, _ in merged} - {*banners}):
        notes.append(Note("Filled merged cells", rows_named(filled)))

    codes, values = distinct(grid.T.ravel())
    body = Body(names, pd.DataFrame(codes.reshape(grid.T.shape).T, cells.index), values)
    kept = np.flatnonzero(body.of("filled").any(axis=0) | (np.array(names) != ""))
    return Body([names[at] or f"column {at + 1}" for at in kept], body.codes[kept], values)


def check_header(body: Body, header: int, notes: list[Note]) -> None:
    """Refuse a header that is like the rows below, and remark on one that has numbers."""
    numbers = np.array([not np.isnan(as_number(name)[:2]).all() for name in body.names])
    top = body[:NEARBY]
    below = [set(map(fold, column)) - {""} for column in top.of("text").T]
    # A column of ticks may hold nothing but its own name.
    labels = ~numbers & [
        {fold(name)} < cells for name, cells in zip(body.names, below, strict=True)
    ]
    if labels.any() and (labels | numbers & top.of("number").any(axis=0)).mean() > 0.5:
        raise ValueError(
            f"Row {header} looks like a person, not a header. {ADD_ONE} If the header is in "
            "another row, pass that as header_row=."
        )
    if numbers.any():
        notes.append(
            Note("Took a row with numbers in it as the header", f"row {header}. {ADD_ONE[:-1]}")
        )


def pick_columns(names: list[str], columns: list[str] | None, notes: list[Note]) -> dict[str, int]:
    """Place the wanted columns under the caller's names, or all under distinct names."""
    folded = [*map(fold, names)]
    for name in columns or []:
        if (copies := folded.count(fold(name))) > 1:
            raise ValueError(f"{copies} columns are called {name!r}. Rename all but one of them.")
    if columns:
        return {name: folded.index(fold(name)) for name in columns}
    unique: dict[str, str] = {}
    for name in names:
        new, copy = name, 1
        while new.casefold() in unique:
            new = f"{name} ({(copy := copy + 1)})"
        if new != name:
            notes.append(Note("Numbered a repeated column name", repr(new)))
        unique[new.casefold()] = new
    return {name: at for at, name in enumerate(unique.values())}
