"""Read a table as people save it, and say what had to be interpreted."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from fairnb._common.counts import find_counts
from fairnb._common.options import check_choice
from fairnb.tables import _content, _delimited, _header, _interpret, _people, _workbook
from fairnb.tables._choices import prepare
from fairnb.tables._notes import Note, rows_named
from fairnb.tables._values import Body, fold

__all__ = ["Note", "prepare", "read_table"]


def read_table(
    source: Any,
    columns: Sequence[str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    decimal: Literal[".", ","] | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    skip_rows: Collection[int] = (),
    totals: Literal["raise", "drop", "keep"] = "raise",
    pad: bool = False,
    as_text: Sequence[str] | Literal[True] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel (.xlsx) or Parquet file into a table that is ready to audit.

    Titles, empty rows, a survey's rows of questions and marked notes (``Note:``, ``Source:``,
    ``*``) are skipped. Any other row is judged by its shape: which cells it fills, whether its
    labels occur elsewhere, and whether its number sums up those above. One that may be no person
    is refused by its row number. Hidden and filtered rows are read like the rest, and a merged
    cell counts in each cell that it covers.

    Amounts such as ``$1,209.50``, ``(20)`` and ``85%`` become numbers, and times such as
    ``1:23.4`` become seconds, while dates and codes with leading zeros stay text. Labels that
    differ only in case, spaces or stops (``S.C.``) are merged under the commonest spelling.
    Blanks and spreadsheet errors are missing; ``NA`` and ``None`` are missing among numbers or
    ``TRUE`` and ``FALSE``, and labels anywhere else.

    A file may hold up to 200 MB (1 GB unpacked) and 50 million cells.

    Parameters
    ----------
    source : path or upload
        A path, an ``ipywidgets.FileUpload`` holding one file, or one item of its ``value``.
    columns : list of str, optional
        The columns to return, matched ignoring case and stray spaces. They also locate the
        header and the sheet. By default all are returned, and one whose numbers are ambiguous
        stays text.
    sheet : str, optional
        The name of the sheet, if several fit.
    encoding : str, default "utf-8"
        The encoding of a text file that has no byte-order mark.
    decimal : {".", ","}, optional
        The decimal mark, if the values do not settle it.
    separator : str, optional
        The character between cells. By default a comma, semicolon, tab or bar.
    header_row : int, optional
        The header's row, counting from 1 as a spreadsheet does. It also settles a doubt about
        whether the next row is a person.
    skip_rows : list of int, optional
        Rows to leave out, counted the same way.
    totals : {"raise", "drop", "keep"}, default "raise"
        What to do with rows that look like totals, averages or the like.
    pad : bool, default False
        Whether a line with too few cells, or a row that could be a note, is a person.
    as_text : list of str or True, optional
        Columns to keep as typed, or True for all: never read as numbers, and with no spellings
        merged.

    Returns
    -------
    pandas.DataFrame
        The number of rows is printed. So is whatever was skipped, merged or interpreted, which is
        kept in ``attrs["notes"]`` too. ``attrs["source"]`` is the file's name, if it has one.

    Raises
    ------
    ValueError
        If the file is ambiguous, damaged or too large, or if a column to return has formulas
        that were never calculated. The message gives the way out.

    Examples
    --------
    >>> lines = ["Applicants", "SEX;Pay", "Female;1.209,50", "female;980", "Female;75,25"]
    >>> upload = {"content": chr(10).join(lines).encode()}
    >>> fairnb.read_table(upload, ["sex", "pay"])
    Skipped the text above the header: row 1, starting 'Applicants'.
    Merged spellings in 'sex' that differ only in how they were typed: 'female' (1) into ...
    Read 3 rows.
          sex      pay
    0  Female  1209.50
    1  Female   980.00
    2  Female    75.25
    """
    check_choice("decimal", decimal, [".", ",", None])
    check_choice("totals", totals, ["raise", "drop", "keep"])
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character that divides cells, not {separator!r}.")
    wanted = None if columns is None else _names(columns)
    if wanted == []:
        raise ValueError("columns is empty. Name some, or leave it out to read them all.")
    notes: list[Note] = []

    content, file_name = _content.load(source)
    if content.startswith(b"PAR1"):
        sheets, separator, header_row = {"": _content.parquet(content)}, ",", 0
    elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheets = _workbook.read(content, sheet)
    else:
        cells, separator = _delimited.read(content, encoding, separator)
        sheets = {"": cells}
    if skip_rows:
        notes.append(Note("Left out rows on request", rows_named(sorted(skip_rows))))
    found, header = _header.locate(sheets, wanted, header_row, skip_rows, notes)
    body = _header.body_under(found, header, notes)
    picked = _header.pick_columns(body.names, wanted, notes)
    _workbook.check_calculated(body, picked)
    body = _people.without_clutter(body, header_row is not None, notes)
    if wanted is None and header:
        _header.check_header(body, header, notes)
    if totals != "keep":
        body = _people.without_totals(body, totals, pad, notes)
    _delimited.check_widths(body, found.widths, header, pad)
    _workbook.check_merged(body, found.continued, picked)

    verbatim = set(map(fold, picked if as_text is True else _names(as_text)))
    if unknown := verbatim - set(map(fold, picked)):
        raise ValueError(f"as_text names {sorted(unknown)}, which is not in {list(picked)}.")
    # Where commas divide the cells, a point is the decimal mark.
    reading = _interpret.Reading(decimal, separator == ",", tuple(sorted(verbatim)))
    codes, needed = body.codes.to_numpy().T, wanted is not None
    read = partial(_interpret.read, values=body.values, reading=reading, needed=needed, notes=notes)
    table = pd.DataFrame({name: read(codes[at], name=name) for name, at in picked.items()})
    count = f"Read {len(table):,} row{'s' * (len(table) > 1)}"
    print(*notes, f"{count} from {file_name}." if file_name else f"{count}.", sep="\n")
    # Not a RangeIndex, so that a refusal can tell if it was reset, and `rows` no longer holds.
    table.index = pd.Index(np.arange(len(table)))
    # The row numbers are one string, since pandas copies attrs at every step.
    table.attrs = {"notes": notes, "reading": reading, "rows": json.dumps(body.rows.tolist())}
    if counts := _counts_left_out(body, picked):
        table.attrs["counts"] = counts
    if file_name:
        table.attrs["source"] = file_name
    return table


def _names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _counts_left_out(body: Body, picked: dict[str, int]) -> Any:
    """A column of counts that was not asked for, without which each row would pass for a person."""
    if len(picked) == len(body.names):
        return None
    kinds = np.where(body.of("word").any(axis=0), "text", "point")
    cells = zip(body.names, kinds, body.codes.to_numpy().T, strict=True)
    columns = {name: body.values[kind].array[codes] for name, kind, codes in cells}
    return find_counts(pd.DataFrame(columns), [body.names[at] for at in picked.values()])
