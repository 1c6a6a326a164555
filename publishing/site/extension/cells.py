"""Notebook cells in the built book: links to them, their captions, pictures and tables."""

from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform

from publishing import project, tables
from publishing.course.slides.text import MARKDOWN
from publishing.site import pictures

# MyST-NB numbers the lines of the nth cell from n times this.
LINES_PER_CELL = 10_000


def cells_of(env: BuildEnvironment) -> list[nbformat.NotebookNode]:
    """The cells of the page that is being built, if it is a notebook."""
    path = Path(env.doc2path(env.docname))
    return project.read(path).cells if path.suffix == ".ipynb" else []


def cell_id(node: Any) -> str:
    """The cell that an anchor stands before, or nothing if the node is no such anchor."""
    anchors = node["ids"] if isinstance(node, nodes.target) else []
    return next((x.removeprefix("cell-id=") for x in anchors if x.startswith("cell-id=")), "")


def html(markup: str) -> nodes.raw:
    """Markup that only the site shows."""
    return nodes.raw("", markup, format="html")


class Cells(SphinxTransform):
    """Give each cell its anchor, live picture and caption, tidy tables, and drop the set-up cell.

    An anchor has the form of JupyterLab's links, ``#cell-id=name``. It joins MyST's table of
    heading anchors, so MyST resolves links to it, and warns of a link to a missing cell.
    """

    default_priority = 870  # just before MyST resolves links within a page

    def apply(self, **kwargs: Any) -> None:
        if not (cells := cells_of(self.env)):
            return
        for output in self.document.findall(nodes.raw):
            if "text_html" in output["classes"]:
                output[:] = [nodes.Text(tables.tidy(output.astext()))]
        by_cell: dict[int, list[nodes.Element]] = {}
        for node in self.document.findall(nodes.Element):
            if node.line and isinstance(node.parent, nodes.section | nodes.document):
                by_cell.setdefault(node.line // LINES_PER_CELL, []).append(node)

        anchors = self.env.metadata[self.env.docname].setdefault("myst_slugs", {})
        self.document.myst_slugs = anchors  # type: ignore[attr-defined]
        for number, cell in enumerate(cells, start=1):
            if number not in by_cell:
                continue
            node, anchor = by_cell[number][0], f"cell-id={cell.id}"
            if "setup" in project.tags(cell):
                node.parent.remove(node)
                continue
            for part in by_cell[number] if "about-code" in project.tags(cell) else []:
                part["classes"].append("about-code")
            if "caption" in cell.metadata:
                node += nodes.paragraph(text=cell.metadata.caption, classes=["finding"])
            if "slide_caption" in cell.metadata and cell.cell_type == "code":
                key = MARKDOWN.renderInline(cell.metadata.slide_caption)
                node += html(f'<p class="how-to-read">{key}</p>')
            if isinstance(node, nodes.section):
                node["ids"].append(anchor)
            else:
                node.parent.insert(node.parent.index(node), nodes.target(ids=[anchor]))
            if "picture" in cell.metadata:
                picture = pictures.html(cell.id, cell.metadata.picture)
                node.parent.insert(node.parent.index(node), html(picture))
            anchors[anchor] = (node.line, anchor, cell.id)


def add_picture_modules(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    """Give the modules to a page that has a live picture."""
    if 'class="live-picture' in context.get("body", ""):
        context["metatags"] += pictures.head()
