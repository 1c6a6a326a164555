"""Predictions that hide their answer, and "Try it" notes that fold theirs."""

from html import escape
from itertools import takewhile
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from publishing.site.extension.cells import cell_id, cells_of, html


def hide_answers(app: Sphinx, page: nodes.document) -> None:
    """Follow a cell's metadata ``predict``: its ``choices``, and the ``right`` one.

    The rest of the section waits with the answer, as it goes on from there and would give it away.
    """
    for note in _notes(page, "Try it."):
        opening = '<details class="try-answer"><summary>Show the answer</summary>'
        _wrap(note, opening, "</details>", whole_section=False)
    asking = [cell for cell in cells_of(app.env) if "> **Predict.**" in cell.source]
    for note, cell in zip(_notes(page, "Predict.") if asking else [], asking, strict=True):
        if "predict" in cell.metadata:
            note += html(_choices(cell.metadata.predict))
            opening = f'<div class="predicted" data-cell="{cell.id}">'
            _wrap(note, opening, "</div>", whole_section=True)


def _notes(page: nodes.document, lead: str) -> list[nodes.block_quote]:
    return [note for note in page.findall(nodes.block_quote) if note.astext().startswith(lead)]


def _choices(predict: dict[str, Any]) -> str:
    buttons = [
        f"<button{' data-right' * (choice == predict['right'])}>{escape(choice)}</button>"
        for choice in predict["choices"]
    ]
    return (
        f'<div class="choices" role="group" aria-label="Your prediction" hidden>{"".join(buttons)}'
        '<button class="skip">Skip, and show me</button>'
        '<span role="status">Choose, and the answer appears below.</span></div>'
    )


def _wrap(note: nodes.Element, opening: str, closing: str, *, whole_section: bool) -> None:
    """Put tags round what follows a note: the rest of its cell, or of its section."""

    def belongs(node: nodes.Element) -> bool:
        return not isinstance(node, nodes.section) and (whole_section or not cell_id(node))

    start = note.parent.index(note) + 1
    following: list[Any] = note.parent.children[start:]
    if inside := list(takewhile(belongs, following)):
        note.parent[start : start + len(inside)] = [html(opening), *inside, html(closing)]
