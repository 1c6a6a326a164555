"""Read and write the instructor's spreadsheets, as text, and lose none of them."""

import csv
import io
import re
from itertools import count
from pathlib import Path

import fairnb

Row = dict[str, str]
NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def read(path: Path, columns: list[str] | None = None) -> list[Row]:
    """Read some columns, or all, exactly as they were typed."""
    if not path.is_file():
        raise ValueError(f"There is no file at {path}.")
    try:
        table = fairnb.read_table(path, columns, totals="keep", as_text=True)
    except ValueError as error:
        # The rest of the message offers options of read_table, which the marker lacks.
        cause = str(error).split(". ")[0].removesuffix(".")
        advice = 'Open it in a spreadsheet, put that right, and save it as "CSV UTF-8".'
        raise ValueError(f"Cannot read {path}. {cause}. {advice}") from error
    rows = table.fillna("").astype(str).map(str.strip).to_numpy()
    return [dict(zip(table.columns, cells, strict=True)) for cells in rows]


def write(path: Path, rows: list[Row], *, upload: bool = False) -> None:
    """Write a CSV file for a spreadsheet or to `upload`, and set aside one that differs."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    # Blackboard asks for quotation marks. Excel needs a byte-order mark to show accents.
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL if upload else csv.QUOTE_MINIMAL)
    table.writerow(_as_text(heading) for heading in headings)
    table.writerows([_as_text(row.get(name, ""), name) for name in headings] for row in rows)
    content = text.getvalue().encode("utf-8" if upload else "utf-8-sig", "replace")
    if path.exists() and path.read_bytes() != content:
        set_aside(path, path.parent)
    path.write_bytes(content)


def set_aside(path: Path, home: Path) -> None:
    """Move a file to the folder ``earlier`` in `home`, under a number of its own."""
    (home / "earlier").mkdir(exist_ok=True)
    copies = (home / "earlier" / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    path.rename(next(copy for copy in copies if not copy.exists()))


def number(cell: str) -> float | None:
    """Read a mark, with a decimal point or a decimal comma."""
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def _as_text(cell: str, column: str = "") -> str:
    """Stop a spreadsheet from taking text for a formula."""
    # Some split a line at its semicolons too. The instructor's own sentences are left whole.
    start = "^" if column == "comment" else r"^|[;\t\r\n]"
    harmless = NUMBER.fullmatch(cell) or cell == "-"
    return cell if harmless else re.sub(rf'({start})(?=[\s"]*[=+@-])', r"\1'", cell)
