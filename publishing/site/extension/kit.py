"""Ways to take a chapter: without its code, in JupyterLite, or from the course kit."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx

from publishing import project
from publishing.course import assignments
from publishing.site import downloads, lite
from publishing.site.extension.cells import html
from publishing.site.lite import coursework

GUIDE, SECTION = "book/teaching", "the-course-kit"


def link(app: Sphinx, page: nodes.document) -> None:
    """Put a chapter's links under its title, and all of them in the guide's section on the kit."""
    folder, _, chapter = app.env.docname.rpartition("/")
    sections = page.findall(nodes.section)
    if folder == "notebooks":
        links = " · ".join(_links(chapter))
        run = button(lite.address(chapter), "in your browser, with nothing to install")
        # Chapter 14 is a tool, which is worked by editing its code.
        views = (
            [] if chapter == "14_your_data" else [_views("The chapter reads with or without it.")]
        )
        for_a_class = html(f'<p class="kit-links">For a class: {links}</p>')
        next(sections).insert(1, [*views, run, for_a_class])
    elif app.env.docname == "book/welcome":
        next(each for each in sections if "where-to-start" in each["ids"]).insert(
            1, _views("The chapters read with or without it.")
        )
    elif app.env.docname == GUIDE:
        next(each for each in sections if SECTION in each["ids"]).insert(2, html(index()))


def button(address: str, hint: str, *, quiet: bool = False) -> nodes.raw:
    """A link from a chapter to `address` in JupyterLite, with a few words beside it."""
    run = f'<a href="../{escape(address)}">Run this chapter</a>'
    return html(f'<p class="run-chapter{" quiet" * quiet}">{run} <span>{hint}</span></p>')


def _views(hint: str) -> nodes.raw:
    return html(f'<p class="views" hidden><button></button> <span>{hint}</span></p>')


def _links(chapter: str) -> list[str]:
    return [
        f'<a href="../{downloads.deck(chapter)}">Slides</a>',
        f'<a href="../{downloads.notebook(chapter)}" download>Student notebook</a>',
    ]


def index() -> str:
    """The guide's list of the whole kit, with the PDF if one has been built."""
    whole = [f'<a href="../{downloads.ARCHIVE}">All the slides and notebooks (zip)</a>']
    if downloads.BUILT_PDF.is_file():
        whole.append(f'<a href="../{downloads.PDF}">The book (PDF)</a>')
    rows = [
        f'<tr><th scope="row">{number}. {escape(project.title(project.read(path)))}</th>'
        f"{''.join(f'<td>{link}</td>' for link in _links(path.stem))}</tr>"
        for number, path in enumerate(project.chapters(), start=1)
    ]
    tasks = [
        f'<a href="../{lite.address(coursework.name(path))}">Assignment {number}</a>'
        for number, path in enumerate(assignments.sources(), start=1)
    ]
    return (
        f'<div class="kit-links"><p>{" · ".join(whole)}</p>'
        f"<p>For students, in the browser: {' · '.join(tasks)}</p>"
        f'<table class="table"><tbody>{"".join(rows)}</tbody></table></div>'
    )
