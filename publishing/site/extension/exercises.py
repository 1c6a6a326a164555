"""Exercises as a page shows them: a box for the answer, and a solution with no call to `check`."""

import json
import re
from html import escape
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from publishing import solutions
from publishing.site import lite
from publishing.site.extension.cells import cell_id, html
from publishing.site.extension.kit import button
from publishing.solutions import KEY

CHECK = re.compile(r'\n?check\("([\d.]+)", \w+\)')


class Exercises(SphinxPostTransform):
    """Take out what is only for a running notebook, and on the site add a box in its place."""

    default_priority = 2  # before anything is folded or printed

    def run(self, **kwargs: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if "tag_starter" in cell["classes"]:
                self._starter(cell)
            elif "tag_solution" in cell["classes"]:
                _solution(cell)
        # What is left is a solution that needs a publisher's rows, and so was not run.
        for code in self.document.findall(nodes.literal_block):
            if isinstance(code.parent, nodes.section) and CHECK.search(code.astext()):
                _rewrite(code, CHECK.sub("", code.astext()))

    def _starter(self, cell: nodes.container) -> None:
        name = cell_id(cell.previous_sibling())
        code = next(cell.findall(nodes.literal_block))
        (exercise,) = CHECK.findall(code.astext())
        given = CHECK.sub("", code.astext()).removesuffix("answer = None").strip()
        _rewrite(code, given)
        del cell[1:]
        parts: list[nodes.Node] = [cell] if given else []
        if self.app.builder.format == "html":
            quiet = "tag_by-hand" in cell["classes"]
            hint = "to work it out in Python" if quiet else "to work this one out, as it needs code"
            address = lite.address(self.env.docname.rpartition("/")[2], name)
            # A function can be checked only where there is Python.
            parts += [html(_box(exercise))] if exercise in KEY else []
            cell.parent["classes"] += [] if quiet else ["about-code"]
            parts.append(button(address, hint, quiet=quiet))
        cell.parent.replace(cell, parts)


def _solution(cell: nodes.container) -> None:
    code, *outputs = cell.findall(nodes.literal_block)
    (exercise,) = CHECK.findall(code.astext())
    _rewrite(code, CHECK.sub("", code.astext()))
    printed = next((each for each in outputs if "Right.\n" in each.astext()), None)
    if printed is None:
        logging.getLogger(__name__).warning(f"The solution to {exercise} is wrong", location=cell)
    else:
        plain = (
            f"Answer: {solutions.answer(exercise)}" if exercise in KEY else "It passes every case."
        )
        _rewrite(printed, printed.astext().replace("Right.\n", "") or plain)


def _rewrite(block: nodes.literal_block, text: str) -> None:
    block[:], block.rawsource = [nodes.Text(text)], text


def _box(exercise: str) -> str:
    first, *others = answer if isinstance(answer := KEY[exercise]["answer"], list) else [answer]
    kind = {bool: "yes or no", str: "a name"}.get(type(first), "a number")
    return (
        f'<form class="exercise" data-exercise="{exercise}" hidden autocomplete="off" '
        f'data-key="{escape(json.dumps(KEY[exercise]))}"><label>Your answer to {exercise} '
        f'<input name="answer" placeholder="{f"{kind}, …" if others else kind}"></label>'
        "<button>Check</button><output></output></form>"
    )
