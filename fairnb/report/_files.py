"""Save a report as one web page and one spreadsheet: both, or neither."""

import datetime
import hashlib
import io
import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import numpy as np
import xlsxwriter

from fairnb.report._document import Sections, Table
from fairnb.wording import Verdict

_NUMBER = re.compile(r"(about )?(−?[\d,]+)(\.\d+)?(%)?")
_PAGES = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
_PAGES.loader, _PAGES.undefined = jinja2.PackageLoader("fairnb", "report"), jinja2.StrictUndefined
_PAGES.filters["kind"] = lambda part: type(part).__name__


def save(page: Path, spreadsheet: Path, title: str, stamp: str, sections: Sections) -> None:
    """Write both files, in place of nothing or of a report that nobody has edited."""
    _refuse_to_destroy(page, spreadsheet)
    workbook = _as_workbook(title, stamp, sections)
    html = _as_page(title, stamp, sections) + _seal(workbook)
    try:
        with TemporaryDirectory(dir=page.parent) as folder:
            _swap_in(Path(folder), {spreadsheet: workbook, page: html + _seal(html)})
    except OSError as error:
        raise OSError(
            f"The report was not saved, and nothing was changed: {error.strerror or error}. Close "
            f"{spreadsheet.name} if it is open, and check that the folder can be written to."
        ) from error


def holds_another(page: Path, sections: Sections) -> bool:
    """Whether there is a page here that says something else."""
    body = _as_page("", "", sections).partition(b"<main>")[2]
    return page.is_file() and body not in page.read_bytes()


def _seal(content: bytes) -> bytes:
    """A page ends with two of these: the workbook's, and then its own."""
    return f"<!-- {hashlib.sha256(content).hexdigest()} -->\n".encode()


def _refuse_to_destroy(page: Path, spreadsheet: Path) -> None:
    html = page.read_bytes() if page.is_file() else b""
    sealed = html[: -len(_seal(b""))]
    ours = {
        page: html.endswith(_seal(sealed)),
        spreadsheet: spreadsheet.is_file() and sealed.endswith(_seal(spreadsheet.read_bytes())),
    }
    for file, untouched in ours.items():
        if os.path.lexists(file) and not untouched:
            raise ValueError(
                f"{str(file)!r} exists and is not an earlier report as it was written, so it may "
                "hold someone's work. Choose another name, or move that file away."
            )


def _swap_in(scratch: Path, contents: dict[Path, bytes]) -> None:
    for file, content in contents.items():
        (scratch / file.name).write_bytes(content)
    moves = [(file, scratch / f"{file.name}.old") for file in contents if file.exists()]
    moves += [(scratch / file.name, file) for file in contents]
    done = []
    try:
        for source, target in moves:
            os.replace(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            os.replace(target, source)
        raise


def _as_page(title: str, stamp: str, sections: Sections) -> bytes:
    """HTML with no script and every label escaped. The browser draws it, in any language."""
    page = _PAGES.get_template("page.html")
    return page.render(title=title, stamp=stamp, sections=sections).encode()


def _as_workbook(title: str, stamp: str, sections: Sections) -> bytes:
    """The prose on the first sheet, then a sheet a table. No text is ever read as a formula."""
    lines = [(title, True), (stamp, False)]
    tables: dict[str, Table] = {}
    for heading, parts in sections.items():
        lines += [("", False), (heading, True)] if parts else []
        for part in parts:
            if isinstance(part, str):
                lines.append((part, False))
            elif isinstance(part, Verdict):
                lines += [(part.headline, True), *((line, False) for line in part.sentences)]
            elif isinstance(part, Table) and len(part.cells):
                tables[name := _sheet_name(part.name, list(tables))] = part
                lines.append((f"Sheet “{name}”: {part.caption}", False))

    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime.date.today()})
        prose = [book.add_format({"text_wrap": True, "bold": bold}) for bold in (False, True)]
        summary = book.add_worksheet("Summary")
        summary.set_column(0, 0, 110)
        for row, (line, bold) in enumerate(lines):
            _write_text(summary, row, 0, line, prose[bold])
        look = cache(lambda style: book.add_format({"num_format": style}))
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.cells.shape[1] - 1, 24)
            for column, label in enumerate(table.cells.columns):
                _write_text(sheet, 0, column, label, prose[True])
            cells = table.cells.to_numpy(dtype=object)
            for (row, column), text in np.ndenumerate(table.text.to_numpy()):
                # A number is stored as it is printed, so that the cell holds no further digit.
                if isinstance(cells[row, column], str) or not (found := _NUMBER.fullmatch(text)):
                    _write_text(sheet, row + 1, column, text, prose[False])
                    continue
                about, whole, decimals, percent = found.groups("")
                value = f"{whole}{decimals}{percent and 'e-2'}".replace(",", "").replace("−", "-")
                style = f'"{about}"' * bool(about) + re.sub(r"\d", "0", f"#,##0{decimals}{percent}")
                sheet.write_number(row + 1, column, float(value), look(style))
    return out.getvalue()


def _sheet_name(name: str, taken: list[str]) -> str:
    """Fit Excel's rules: 31 characters, few marks, and no two alike."""
    name = re.sub(r"[^\w ,×-]", " ", name)[:31].strip()
    alike = name.casefold() in map(str.casefold, taken)
    return f"{name[:26]} ({len(taken) + 1})" if alike else name


def _write_text(sheet: Any, row: int, column: int, text: str, look: Any) -> None:
    # XlsxWriter copies a string of this shape into the file as markup, unless it comes in pieces.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], look)
    else:
        sheet.write_string(row, column, text, look)
