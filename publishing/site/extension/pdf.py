"""Give what folds, slides or exists only as HTML on the site a form that prints."""

import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape

from publishing.site.extension.pdf_tables import latex, table_from_html

FIGURE_WIDTH = "85%"
ONE_SHEET = "book/committee"


def from_html(parent: Tag) -> list[nodes.Element]:
    """Turn the tables and the running text of some HTML into document nodes."""
    result: list[nodes.Element] = []
    for child in parent.children:
        name = child.name if isinstance(child, Tag) else None
        text = " ".join(child.get_text().split())
        if isinstance(child, Tag) and name == "table":
            if child.caption:
                result.append(_lead(child.caption.get_text()))
            result.append(table_from_html(child))
        elif isinstance(child, Tag) and name in {"div", "details", "figure", "section", "ul"}:
            result.extend(from_html(child))
        elif name == "summary":
            result.append(_lead(text))
        elif text and name not in {"style", "script"}:
            result.append(nodes.paragraph(text=text))
    return result


def _lead(text: str) -> nodes.Element:
    return nodes.paragraph("", "", latex(rf"\booklead{{{escape(text, 'xelatex')}}}"), lead=True)


class PrintCells(SphinxPostTransform):
    """Print tables from their HTML, mark sliders and notes, and omit what is folded."""

    default_priority = 3  # before MyST-NB picks one form of each output
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(nodes.container)):
            if node.get("nb_element") == "mime_bundle":
                self._print_output(node)
            elif node.get("hide_mode") == "input":
                del node[0]
            elif node.get("hide_mode") == "output":
                node.parent.remove(node)
        for quote in list(self.document.findall(nodes.block_quote)):
            note = [latex(r"\begin{booknote}"), *quote.children, latex(r"\end{booknote}")]
            quote.parent.replace(quote, note)
        for caption in self.document.findall(nodes.paragraph):
            if "finding" in caption["classes"]:
                caption[:] = [latex(r"\bookfinding{"), *caption.children, latex("}")]
        for raw in list(self.document.findall(nodes.raw)):
            if raw["format"] == "html" and isinstance(raw.parent, nodes.section):
                raw.parent.replace(raw, from_html(BeautifulSoup(raw.astext(), "html.parser")))

    def _print_output(self, bundle: nodes.container) -> None:
        forms = {
            form["mime_type"]: form for form in bundle.children if isinstance(form, nodes.Element)
        }
        page = forms["text/html"].astext() if "text/html" in forms else ""
        if "image/png" in forms:
            for image in forms["image/png"].findall(nodes.image):
                image.attributes.pop("height", None)
                image.attributes.update(width=FIGURE_WIDTH, align="center")
            if "fairnb-explore" in page:
                setting = escape(forms["text/plain"].astext(), "xelatex")
                caption = f"{setting}. " if setting else ""
                forms["image/png"].append(latex(rf"\bookslider{{{caption}}}"))
        elif page and "text/markdown" not in forms and "<a download" not in page:
            bundle.parent.replace(bundle, from_html(BeautifulSoup(page, "html.parser")))


class PrintParts(SphinxPostTransform):
    """Give the PDF the site's order: the first page as a chapter, the parts, then the solutions.

    Left alone, Sphinx takes the first page's title for the book's and its sections for chapters.
    """

    default_priority = 500
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        welcome = next(self.document.findall(nodes.section))
        parts = [
            node for node in welcome.findall(nodes.compound) if "toctree-wrapper" in node["classes"]
        ]
        for page in self.document.findall(addnodes.start_of_file):
            if page["docname"] == ONE_SHEET:
                section = next(page.findall(nodes.section))
                section[1:] = [latex(r"\begin{booksheet}"), *section[1:], latex(r"\end{booksheet}")]
        book = nodes.section("", nodes.title(text=self.config.project))
        self.document.replace(welcome, book)
        book += [latex(r"\bookunnumbered"), welcome]
        for part, contents in zip(parts, self.config.external_site_map.root.subtrees, strict=True):
            part.parent.remove(part)
            book += latex(r"\booknumbered" if contents.numbered else r"\bookunnumbered")
            if contents.caption:
                book += latex(rf"\bookpart{{{escape(contents.caption, 'xelatex')}}}")
            book += part
        book += [latex(r"\chapter{Solutions to the exercises}"), *_take_solutions(book)]


def _take_solutions(book: nodes.section) -> Iterator[nodes.Element]:
    """Take out each exercise's solution and discussion, and leave a page number in their place."""
    for page in list(book.findall(addnodes.start_of_file)):
        for section in list(page.findall(nodes.section)):
            if exercise := re.match(r"Exercise ([\d.]+)", section[0].astext()):
                start = next(i for i, part in enumerate(section.children) if _answers(part))
                parts = [latex(rf"\booksolution{{{exercise[1]}}}"), *section[start:]]
                section[start:] = [latex(rf"\bookseesolution{{{exercise[1]}}}")]
                # A link within a chapter is resolved by the file that it stands in.
                yield addnodes.start_of_file("", *parts, docname=page["docname"])


def _answers(part: Any) -> bool:
    return "lead" in part or "tag_solution" in part["classes"]
