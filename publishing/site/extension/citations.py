"""Make each citation land on its own entry among the references."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

PAGE = "book/references"
# The first author's surname, after any initials, and the first year that is not part of a number.
AUTHOR_AND_YEAR = re.compile(r"(?:\w\.[ -]*)*(\w+).*?[ (]((?:19|20)\d\d)(?:[.,)]|$)")


def anchor(text: str) -> str:
    """The same for a citation and for its entry, or nothing if the text is neither.

    >>> anchor("Du and Lee (2023)"), anchor("L. Du and J. Lee. Workforce pDEI. 2023.")
    ('du-2023', 'du-2023')
    """
    found = AUTHOR_AND_YEAR.match(text)
    return nodes.make_id("-".join(found.groups())) if found else ""


def link(app: Sphinx, page: nodes.document) -> None:
    """Give each entry an anchor, and add it to the links that cite the entry."""
    if app.env.docname == PAGE:
        for entry in page.findall(nodes.paragraph):
            # An entry is one line of the file, and the paragraphs above them are wrapped.
            if "\n" not in entry.astext():
                entry["ids"].append(anchor(entry.astext()))
                entry["classes"].append("reference-entry")
    for cites in page.findall(nodes.reference):
        cited = anchor(cites.astext().replace("\n", " "))
        if cited and cites.get("refuri", "").endswith("references.html"):
            if cited not in _entries(app.env.doc2path(PAGE)):
                logging.getLogger(__name__).warning(f"No reference is {cited}", location=cites)
            cites["refuri"] += f"#{cited}"
            cites["classes"].append("cited")


def _entries(path: str) -> set[str]:
    return set(map(anchor, Path(path).read_text("utf-8").splitlines()))
