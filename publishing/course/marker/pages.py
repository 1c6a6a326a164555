"""The marker's web pages: feedback for each student, and the written answers by question."""

import re
import zlib
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from publishing.course.marker import roster, sheets
from publishing.course.marker.results import Result
from publishing.course.marker.scheme import Scheme


def prose(markdown: str) -> Markup:
    """Show a line of an assignment's own Markdown. Students' text never comes through here."""
    html = re.sub(r"`(.*?)`", r"<code>\1</code>", str(escape(markdown)))
    html = re.sub(r"\$(.*?)\$", r"<var>\1</var>", html).replace("F_k", "F<sub>k</sub>")
    return Markup(re.sub(r"\*(.*?)\*", r"<em>\1</em>", html))


def brief(answer: str) -> str:
    """Shorten an answer as Python printed it.

    >>> brief("-0.36250000000000004"), brief("green star")
    ('-0.3625', 'green star')
    """
    return f"{float(answer):.6g}" if re.fullmatch(r"-?\d+\.\d{7,}", answer) else answer[:300]


def feedback_name(result: Result) -> str:
    """Name a student's page with only the letters and digits of their id, which no one shares."""
    name = "-".join(roster.words(result.person.name))[:60]
    id = re.sub(r"[\W_]+", "-", result.person.id).strip("-")
    return f"{id}_{name}.html"


def write(
    folder: Path, scheme: Scheme, students: list[tuple[Result, sheets.Row]], to_check: list[str]
) -> None:
    """Write every page, in place of those of an earlier run that nobody has edited."""
    loader = PackageLoader("publishing.course.marker")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.filters.update(prose=prose, brief=brief, feedback_name=feedback_name)

    def page(template: str, name: str, **values: object) -> None:
        html = templates.get_template(template).render(scheme=scheme, students=students, **values)
        if (path := folder / name).exists():
            sheets.set_aside(path, folder)
        path.write_bytes(_sealed(path, html.encode("utf-8", "replace")))

    (folder / "feedback").mkdir(exist_ok=True)
    for old in [*folder.glob("*.html"), *folder.glob("feedback/*.html")]:
        if (content := old.read_bytes()) == _sealed(old, content.rpartition(b"<!--")[0]):
            old.unlink()
    for result, row in students:
        page("feedback.html", f"feedback/{feedback_name(result)}", result=result, row=row)
    for question in scheme.written:
        page("question.html", f"question-{question.number}.html", question=question)
    page("index.html", "index.html", to_check=to_check)


def _sealed(path: Path, html: bytes) -> bytes:
    """End a page with a checksum, which an edit or another name breaks."""
    return html + b"<!-- %d -->" % zlib.crc32(path.name.encode() + html)
