"""Give what folds, slides or exists only as HTML on the site a form that prints."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, cast

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape

from publishing.site.extension.cells import cell_id
from publishing.site.extension.pdf_tables import latex, table_from_html

FIGURE_WIDTH = "85%"
ONE_SHEET = "book/committee"
UNBROKEN_LINES = 12  # of code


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


def _within(environment: str, parts: Sequence[Any]) -> list[nodes.Node]:
    return [latex(rf"\begin{{{environment}}}"), *parts, latex(rf"\end{{{environment}}}")]


def _take_in_answer(note: nodes.block_quote) -> None:
    """Move the rest of a note's cell into it, so that the answer has a visible end."""
    note += _lead("Answer")
    while isinstance(answer := note.next_node(descend=False, siblings=True), nodes.paragraph):
        note.parent.remove(answer)
        note += answer


def _keep_together(output: nodes.Element) -> None:
    """Put a cell's anchor on the page of its output, and its caption too."""
    cell, parts = output.parent, [output]
    if cell_id(anchor := cast(nodes.Element, cell.previous_sibling())):
        cell.parent.remove(anchor)
        parts.insert(0, anchor)
    if isinstance(caption := output.next_node(descend=False, siblings=True), nodes.paragraph):
        cell.remove(caption)
        cell.replace(output, _within("bookfigure", [*parts, *_within("bookfinding", [caption])]))
    else:
        cell.replace(output, parts)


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
            if quote.astext().startswith("Try it."):
                _take_in_answer(quote)
            quote.parent.replace(quote, _within("booknote", quote.children))
        for output in list(self.document.findall(nodes.container)):
            if "cell_output" in output["classes"]:
                _keep_together(output)
        for code in list(self.document.findall(nodes.literal_block)):
            lines = min(code.astext().count("\n") + 1, UNBROKEN_LINES)
            code.parent.insert(code.parent.index(code), latex(rf"\bookcode{{{lines}}}"))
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
            parts = from_html(BeautifulSoup(page, "html.parser"))
            bundle.parent.replace(bundle, _within("bookoutput", parts))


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
                page[:] = _within("booksheet", page.children)
            _number_links(page)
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


def _number_links(page: addnodes.start_of_file) -> None:
    """Give each link its page, unless it names a function, a work or a whole chapter."""
    for link in list(page.findall(nodes.reference)):
        target = link.get("refuri", f"%{page['docname']}#{link.get('refid')}")
        found = re.fullmatch(r"%((?!book/api|book/references)[\w/]+)(?:#(.+))?", target)
        if found and (found[2] or not re.match(r"Chapter|\d+$", link.astext())):
            link += latex(rf"\bookpage{{{found[1]}:{found[2] or ':doc'}}}")


def _take_solutions(book: nodes.section) -> Iterator[nodes.Element]:
    """Take out each exercise's solution and discussion, and leave a page number in their place."""
    for page in list(book.findall(addnodes.start_of_file)):
        for section in list(page.findall(nodes.section)):
            if exercise := re.match(r"Exercise ([\d.]+)", section[0].astext()):
                start = next(i for i, part in enumerate(section.children) if _answers(part))
                parts = [latex(rf"\booksolution{{{exercise[1]}}}"), *section[start:]]
                section[start:] = [latex(rf"\bookseesolution{{{exercise[1]}}}")]
                section.insert(1, latex(rf"\label{{exercise:{exercise[1]}}}"))
                # A link within a chapter is resolved by the file that it stands in.
                yield addnodes.start_of_file("", *parts, docname=page["docname"])


def _answers(part: Any) -> bool:
    return "lead" in part or "tag_solution" in part["classes"]
