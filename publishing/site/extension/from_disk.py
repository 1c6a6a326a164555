"""One script that holds every page's text and notebook, for a site that is read from disk."""

import json
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from publishing import project
from publishing.course import students
from publishing.site import downloads


def write_pages(app: Sphinx, error: Exception | None) -> None:
    """Write ``pages.js``, which ``from_disk.js`` loads for a search, a definition or a download."""
    if app.builder.format != "html" or error is not None:
        return
    pages = {}
    for name in sorted(app.env.found_docs):
        page = Path(app.outdir, f"{name}.html").read_text("utf-8")
        pages[name] = {"article": page[page.index("<article") : page.index("</article>")]}
        if (path := Path(app.env.doc2path(name))).suffix == ".ipynb":
            pages[name]["notebook"] = nbformat.writes(project.without_outputs(project.read(path)))
    for path in project.chapters():
        name = downloads.notebook(path.stem).removesuffix(".ipynb")
        pages[name] = {"notebook": nbformat.writes(students.by_itself(path))}
    Path(app.outdir, "pages.js").write_text(f"window.bookPages = {json.dumps(pages)};")
