"""Split a CSV file into cells."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd
import webencodings

from fairnb.tables import _content
from fairnb.tables._values import Body, Sheet


def read(content: bytes, encoding: str, separator: str | None) -> tuple[Sheet, str]:
    """Return the cells, and the separator too."""
    text = _decode(content, encoding)
    separator = separator or max("\t;,|", key=lambda each: _regularity(text, each))
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    cells: list[str] = []
    sizes: list[int] = []
    try:
        for row in reader:
            cells += row
            sizes.append(len(row))
    except csv.Error as error:
        raise _stray_quote(len(sizes) + 1, str(error), separator) from None
    if '="' in text:  # some programs write ="007" to keep the zeros from Excel
        cells = [cell[2:-1] if cell[:2] + cell[2:][-1:] == '=""' else cell for cell in cells]

    widths, widest = pd.Series(np.array(sizes, int), range(1, len(sizes) + 1)), max(sizes or [0])
    _content.check_size(widest * len(sizes), _content.MAX_CELLS, "cells")
    grid = np.full((len(sizes), widest), "", dtype=object)
    grid[np.arange(widest) < widths.to_numpy()[:, None]] = np.array(cells, dtype=object)
    if reader.line_num > len(sizes):
        familiar = set(grid[:200].ravel()) - {""}
        for (at, _), cell in np.ndenumerate(grid):
            if "\n" in cell and _holds_rows(cell, separator, sizes[at], familiar):
                raise _stray_quote(at + 1, "it takes in the rows below", separator)
    return Sheet(pd.DataFrame(grid, widths.index, dtype=object, copy=False), widths), separator


def check_widths(body: Body, widths: pd.Series | None, header: int, pad: bool) -> None:
    """Refuse rows whose cells may have slid under the wrong headings."""
    if widths is None or widths.min() == widths.max():
        return
    width, sizes = widths[header], widths[body.rows].to_numpy()
    overflows = body.of("filled")[:, body.codes.columns >= width].any(axis=1)
    long = (sizes > width) & ((sizes != np.bincount(sizes).argmax()) | overflows)
    short = (sizes < width) & (not pad)
    for wrong, relation, advice in [
        (long, "more", "Put quotation marks round any cell that holds the separator"),
        (short, "fewer", "Pass pad=True if the absent cells are blanks at the end"),
    ]:
        if numbers := body.rows[wrong].tolist():
            skip = f", or leave them out with skip_rows={numbers}" * (len(numbers) <= 20)
            raise ValueError(
                f"{len(numbers):,} row(s) have {relation} cells than the header's {width} "
                f"({body[wrong].quote()}). {advice}{skip}. If the file was split wrongly, pass "
                "separator= or header_row=."
            )


def _decode(content: bytes, encoding: str) -> str:
    """Turn bytes into text. A byte-order mark overrules `encoding`."""
    try:
        stated = webencodings.Encoding(encoding, codecs.lookup(encoding))
        text: str = webencodings.decode(content, stated, errors="strict")[0]
        if "\0" in text:
            raise UnicodeError("it holds zero bytes")
    except (LookupError, UnicodeError) as error:
        raise ValueError(
            f'The file is not {encoding} text ({error}). Save it as "CSV UTF-8", or name its '
            f'encoding: Excel on Windows often writes encoding="cp1252". {_content.FORMS}'
        ) from None
    return text


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """Count the opening rows that this separator splits into equally many cells."""
    reader = csv.reader(io.StringIO(text[:100_000], newline=None), delimiter=separator)
    widths = Counter(len(row) for row in islice(reader, 500) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, separator == ","))


def _holds_rows(cell: str, separator: str, width: int, familiar: set[str]) -> bool:
    """Tell a pair of stray quotes from a real line break: the cell holds rows like the others."""
    parts = re.split(f"\n+|{re.escape(separator)}", cell)
    if len(parts) != len(re.findall("\n+", cell)) * width + 1:
        return False
    return bool(familiar.intersection(parts)) or any(re.fullmatch(r"[-\d.]+", x) for x in parts)


def _stray_quote(row: int, cause: str, separator: str) -> ValueError:
    return ValueError(
        f"Row {row} has a stray quotation mark ({cause}). Remove it, or save the file from a "
        f"spreadsheet as .xlsx. If the cells are not divided by {separator!r}, pass separator=."
    )
