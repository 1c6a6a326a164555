"""Give each term of the glossary an anchor, and link its first use in each chapter to it."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

PAGE, HEADING = "book/glossary", "## Glossary\n\n"


def declare(app: Sphinx, docname: str, source: list[str]) -> None:
    """Tell MyST that the list is a glossary, with a mark that GitHub would print as it is."""
    if docname == PAGE:
        source[0] = source[0].replace(HEADING, HEADING + "{.glossary}\n")


def link(app: Sphinx, page: nodes.document) -> None:
    """Link a term in plain prose, in the chapters that ``everyday_terms`` allows."""
    if not (chapter := re.match(r"notebooks/(\d+)", app.env.docname)):
        return
    anchors, waiting = {}, set()
    for term in app.env.get_doctree(PAGE).findall(nodes.term):
        # "Disparate impact (DI)" and "False positive, false negative" each have two names.
        for name in re.split(r", | \(", term.astext().removesuffix(")")):
            anchors[name.lower()] = term["ids"][0]
        if int(chapter[1]) in app.config.everyday_terms.get(term.astext(), [int(chapter[1])]):
            waiting.add(term["ids"][0])
    names = "|".join(map(re.escape, sorted(anchors, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])({names})s?(?![\w-])", re.IGNORECASE)
    for text in list(filter(_is_prose, page.findall(nodes.Text))):
        parts: list[nodes.Node] = []
        start = 0
        for use in pattern.finditer(text.replace("\n", " ")):
            if (anchor := anchors[use[1].lower()]) in waiting:
                waiting.remove(anchor)
                words = nodes.Text(use[0])
                linked = make_refnode(app.builder, app.env.docname, PAGE, anchor, words)
                linked["classes"].append("term")
                parts += [nodes.Text(text[start : use.start()]), linked]
                start = use.end()
        text.parent.replace(text, [*parts, nodes.Text(text[start:])])


def _is_prose(node: nodes.Node) -> bool:
    """Say whether text is in a Markdown cell's paragraph, and not in a link, code or maths."""
    while isinstance(node := node.parent, nodes.strong | nodes.emphasis):
        pass
    return isinstance(node, nodes.paragraph) and not isinstance(node.parent, nodes.container)
