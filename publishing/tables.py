"""Tidy the HTML tables that pandas writes, for the site, the slides and the PDF alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from bs4 import BeautifulSoup, Tag

NUMBER = re.compile(r"(< )?[-+−$(\[]*\d[\d.,]*(e[-+]\d+)?[%)\]×]*( to [-+−\d.,%]+)?")
NO_NUMBER = {"", "-", "–", "—", "…", "...", "NaN", "never"}


def are_numbers(texts: Iterable[str]) -> bool:
    """Say whether a column holds only numbers, blanks, and words that stand for a number.

    >>> are_numbers(["−44.1%", "1,200", "< 0.001", "–", "never"]), are_numbers(["12", "yes"])
    (True, False)
    """
    return all(text in NO_NUMBER or NUMBER.fullmatch(text) for text in texts)


def span(cell: Tag, direction: str) -> int:
    """Give a cell's ``colspan`` or ``rowspan``."""
    return int(str(cell.get(direction, "1")))


def grid(table: Tag) -> Iterator[tuple[Tag, dict[int, Tag]]]:
    """Go through the rows, giving each one's cells by the column in which they start."""
    taken: set[tuple[int, int]] = set()
    for number, row in enumerate(table.find_all("tr")):
        cells, column = {}, 0
        for cell in row.find_all(["th", "td"]):
            while (number, column) in taken:
                column += 1
            cells[column] = cell
            down, across = range(span(cell, "rowspan")), range(span(cell, "colspan"))
            taken |= {(number + i, column + j) for i in down for j in across}
        yield row, cells


def tidy(html: str) -> str:
    """Put a table's headings on one row, and align numbers right and words left."""
    if "<table" not in html:
        return html
    # In the code, the model's attribute has the paper's spelling.
    page = BeautifulSoup(html.replace("<th>color<", "<th>colour<"), "html.parser")
    for table in page.find_all("table"):
        _lift_index_names(page, table)
        columns = defaultdict(list)
        for _, cells in grid(table):
            for column, cell in cells.items():
                if span(cell, "colspan") == 1:
                    columns[column].append(cell)
                else:
                    _align(cell, "center" if cell.find_parent("thead") else "left")
        for members in columns.values():
            body = [cell.get_text().strip() for cell in members if not cell.find_parent("thead")]
            side = "right" if are_numbers(body) else "left"
            for cell in members:
                _align(cell, side)
    return str(page)


def _align(cell: Tag, side: str) -> None:
    cell["class"] = " ".join([*cell.get_attribute_list("class"), f"text-{side}"])


def _lift_index_names(page: BeautifulSoup, table: Tag) -> None:
    """Move the index's names up beside the headings. Any name that was there goes over those."""
    rows = table.select("thead tr")
    if len(rows) < 2 or len(above := rows[-2]("th")) != len(below := rows[-1]("th")):
        return
    names = [cell.get_text() for cell in below if cell.get_text().strip()]
    if any(cell.get_text().strip() for cell in below[len(names) :]) or not names:
        return
    if title := above[len(names) - 1].get_text().strip():
        rows[-2].insert_before(row := page.new_tag("tr"))
        row.append(page.new_tag("td", colspan=str(len(names))))
        row.append(page.new_tag("th", colspan=str(len(above) - len(names)), string=title))
    for cell, name in zip(above, names, strict=False):
        cell.string = name
    rows[-1].decompose()
