"""The chapters' Markdown, cut into blocks and rendered for a deck."""

import html
import re
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from publishing import links

SENTENCE = re.compile(r"\S.*?(?:(?<!^\d)[.?!][)*\"]*(?: +|$)|$)", re.MULTILINE)
# Code, a heading, or a pointer to something on the chapter's page
OFF_THE_SLIDE = re.compile(r"`|^#|^Here (is|are|it)|\b[Tt]he (next )?(table|figure|slider|code)\b")
UNBROKEN = r'<span class="short">\1\2</span>'


def _maths(source: str, options: dict[str, Any]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(html.escape(source))


# The site's own Markdown parser, so that a dollar sign means the same in both.
MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_maths, double_inline=True)


def to_html(text: str) -> str:
    """Render Markdown. Links to other pages of the book become plain words."""
    page = MARKDOWN.render(links.to_words(text))
    # A line may not break between a formula and its punctuation.
    return re.sub(r'<span class="math inline">([^<]*)</span>([.,;:?])', UNBROKEN, page)


def blocks(text: str, *, split_lists: bool = False) -> list[str]:
    r"""Cut Markdown into its paragraphs, lists and so on, or with each list cut into its items.

    >>> blocks("Two:\n\n- a\n- b"), blocks("Two:\n\n- a\n- b", split_lists=True)
    (['Two:', '- a\n- b'], ['Two:', '- a', '- b'])
    """
    lines = text.splitlines()

    def wanted(kind: str, level: int) -> bool:
        if split_lists and "list" in kind:
            return kind == "list_item_open" and level == 1
        return level == 0

    return [
        "\n".join(lines[token.map[0] : token.map[1]]).strip()
        for token in MARKDOWN.parse(text)
        if token.map and wanted(token.type, token.level)
    ]


def spoken(prose: list[str]) -> list[str]:
    """Leave out the sentences that make sense only on the chapter's page.

    >>> spoken(["It falls by 0.5. The table has more. So `k` matters.", "Here it is. Look:"])
    ['It falls by 0.5.']
    """
    cut = [SENTENCE.sub(lambda s: "" if OFF_THE_SLIDE.search(s[0]) else s[0], b) for b in prose]
    # A last colon leads to the chapter's next output.
    cut[-1:] = [SENTENCE.sub(lambda s: "" if s[0].endswith(":") else s[0], b) for b in cut[-1:]]
    return [block.strip() for block in cut if block.strip()]


def unquoted(note: str, lead: str = "") -> str:
    """Give the words of a note, which is a blockquote, without its lead."""
    return re.sub(r"^> ?", "", note.removeprefix(lead), flags=re.MULTILINE).strip()
