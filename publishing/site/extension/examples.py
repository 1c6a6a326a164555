"""The examples of the API reference."""

import textwrap

from docutils import nodes
from sphinx import addnodes


def join(page: nodes.document) -> None:
    """Make an entry's example one block, which runs when copied. Its sentences become comments."""
    for entry in page.findall(addnodes.desc_content):
        places = [
            i for i, part in enumerate(entry.children) if isinstance(part, nodes.doctest_block)
        ]
        if len(places) > 1:
            example = slice(places[0], places[-1] + 1)
            code = "\n".join(map(_as_code, entry.children[example]))
            entry[example] = [nodes.doctest_block(code, code, classes=["doctest"])]


def _as_code(part: nodes.Node) -> str:
    if isinstance(part, nodes.doctest_block):
        return part.astext()
    return "\n" + textwrap.indent(textwrap.fill(part.astext(), 80), ">>> # ")
