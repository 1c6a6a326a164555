"""Set tables in the PDF so that they fit the page, with numbers aligned right."""

from typing import Any

from bs4 import Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from publishing.tables import are_numbers, grid, span

# Lengths are in ems of the table's type, but for the two in points.
LINE_POINTS = 440
TYPE_POINTS = 9
CHARACTER = 0.54
PADDING = 1.3
# A table with more rows or characters than this may break across pages.
UNBROKEN_ROWS, UNBROKEN_CHARACTERS = 15, 900


def latex(source: str) -> nodes.raw:
    """Make a node that goes into the LaTeX file as it is."""
    return nodes.raw(text=source, format="latex")


def table_from_html(html: Tag) -> nodes.table:
    """Convert an HTML table, as pandas writes it. A cell that spans rows goes in the first."""
    head, body = nodes.thead(), nodes.tbody()
    rows = list(grid(html))
    columns = max(at + span(cell, "colspan") for _, cells in rows for at, cell in cells.items())
    for line, cells in rows:
        row, column = nodes.row(), 0
        while column < columns:
            entry = _entry(cells[column]) if column in cells else nodes.entry()
            row += entry
            column += 1 + entry.get("morecols", 0)
        (head if line.find_parent("thead") else body).append(row)

    table = nodes.table()
    specs = [nodes.colspec(colwidth=1) for _ in range(columns)]
    table += nodes.tgroup("", *specs, *([head] if head.children else []), body, cols=columns)
    return table


def _entry(cell: Tag) -> nodes.entry:
    text = " ".join(cell.get_text().split())
    words = nodes.strong(text=text) if cell.find(["b", "strong"]) else nodes.Text(text)
    entry = nodes.entry("", nodes.paragraph("", "", words)) if text else nodes.entry()
    if span(cell, "colspan") > 1:
        entry["morecols"] = span(cell, "colspan") - 1
    return entry


def column_widths(narrowest: list[float], widest: list[float], room: float) -> list[float]:
    """Give each column its longest word, then share out the room left by what each could use.

    >>> column_widths([2, 4], [2, 30], room=20)
    [2.0, 18.0]
    >>> column_widths([2, 4], [2, 6], room=20)
    [2.0, 6.0]
    """
    wanted = sum(widest) - sum(narrowest)
    share = min(1.0, max(0.0, room - sum(narrowest)) / wanted) if wanted else 0.0
    return [low + share * (high - low) for low, high in zip(narrowest, widest, strict=True)]


class FitTables(SphinxPostTransform):
    """Choose each table's column widths, and smaller type if even its words do not fit."""

    default_priority = 400  # before links are given their page numbers
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for table in list(self.document.findall(nodes.table)):
            columns = self._columns(table)
            narrowest = [_width([w for text in h + b for w in text.split()]) for h, b in columns]
            # A heading may take two lines rather than stretch a column of short numbers.
            widest = [
                max(low, _width(body), min(_width(head), max(8, _width(head) * 0.6)))
                for low, (head, body) in zip(narrowest, columns, strict=True)
            ]
            for entry in table.findall(nodes.entry):
                if not entry.astext():
                    entry.clear()  # an empty paragraph would add a line to its row
            padding = PADDING * len(columns)
            points = min(TYPE_POINTS, LINE_POINTS / (sum(narrowest) + padding))
            widths = column_widths(narrowest, widest, LINE_POINTS / points - padding)
            spec = "".join(
                rf">{{\ragged{'left' if are_numbers(body) else 'right'}"
                rf"\arraybackslash}}p{{{width * points:.1f}pt}}"
                for width, (_, body) in zip(widths, columns, strict=True)
            )
            rows = len(list(table.findall(nodes.row)))
            if rows > UNBROKEN_ROWS or len(table.astext()) > UNBROKEN_CHARACTERS:
                table["classes"].append("longtable")
            # Rows of several lines need space between them.
            spacing = 1.1 if widths == widest else 1.45
            place = table.parent.index(table)
            table.parent.insert(place + 1, latex(r"\end{booktable}"))
            table.parent.insert(place, addnodes.tabular_col_spec(spec=spec))
            table.parent.insert(place, latex(rf"\begin{{booktable}}{{{points:.1f}}}{{{spacing}}}"))

    def _columns(self, table: nodes.table) -> list[tuple[list[str], list[str]]]:
        """List each column's headings and its other texts, leaving out cells that span columns."""
        columns: list[tuple[list[str], list[str]]] = [
            ([], []) for _ in table.findall(nodes.colspec)
        ]
        for row in table.findall(nodes.row):
            column = 0
            for entry in row.findall(nodes.entry):
                if "morecols" not in entry:
                    head, body = columns[column]
                    # Maths is set with space round its operators.
                    text = entry.astext() + "xxx" * any(entry.findall(nodes.math))
                    (head if isinstance(row.parent, nodes.thead) else body).append(text)
                column += 1 + entry.get("morecols", 0)
        return columns


def _width(texts: list[str]) -> float:
    return CHARACTER * (1 + max(map(len, texts), default=0))
