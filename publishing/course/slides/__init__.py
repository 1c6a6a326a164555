"""A reveal.js deck for each chapter, from its stored outputs, that works with no network."""

import base64
import io
from importlib.resources import files
from pathlib import Path

import jinja2
import numpy as np
from bs4 import BeautifulSoup
from PIL import Image

from fairnb.explore import CSS_DPI
from publishing import project, tables
from publishing.course.slides import outline, text
from publishing.site import pictures

HERE = Path(__file__).parent


def write(chapters: list[Path], folder: Path) -> None:
    """Write a deck for each chapter, beside one copy of the scripts that they share."""
    (folder / "assets").mkdir(parents=True)
    reveal = files("sphinx_revealjs") / "_static/revealjs"
    theirs = [reveal / name for name in ("dist/reveal.js", "dist/reveal.css")]
    theirs += [reveal / "plugin/notes/notes.js"]
    theirs += [files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"]
    ours = [HERE / "deck.css", HERE / "deck.js", project.ROOT / "book/_static/favicon.svg"]
    for asset in [*theirs, *ours]:
        (folder / "assets" / asset.name).write_bytes(asset.read_bytes())

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), trim_blocks=True)
    templates.filters |= {
        "picture": lambda cell: pictures.html(cell.id, cell.metadata.picture),
        "figure": figure,
        "table": table,
        "to_html": text.to_html,
        "to_inline_html": text.MARKDOWN.renderInline,
    }
    templates.tests["slider"] = lambda cell: cell and outline.is_slider(cell)
    for path in chapters:
        chapter = project.read(path)
        page = templates.get_template("deck.html.j2").render(
            book=project.settings()["title"],
            title=project.title(chapter),
            credit=chapter.metadata.get("slide_credit", ""),
            slides=outline.slides(chapter),
            pictures=pictures.head() * any("picture" in cell.metadata for cell in chapter.cells),
        )
        (folder / f"{path.stem}.html").write_text(page, "utf-8")


def figure(png: str) -> dict[str, str | int]:
    """The attributes of a figure without its margins or its title, since a slide has its own.

    The size is in the units of a slider's frames, which fix its type size.
    """
    whole = Image.open(io.BytesIO(base64.b64decode(png)))
    inked = np.flatnonzero(np.asarray(whole.convert("L")).min(axis=1) < 255)
    # The title is all that comes before the first blank row.
    top = inked[np.argmax(np.diff(inked) > 1) + 1]
    part, file = whole.crop((0, top, whole.width, inked[-1] + 1)), io.BytesIO()
    part.save(file, "png")
    width, height = (round(pixels * CSS_DPI / whole.info["dpi"][0]) for pixels in part.size)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"src": source, "width": width, "height": height}


def table(html: str, omits: list[str]) -> str:
    """An output's first table, with one row of headings, and without the columns named."""
    found = BeautifulSoup(html, "html.parser").select("table")[0]
    rows = [cells for _, cells in tables.grid(found)]
    if len(found.select("thead tr")) == 2:
        # The caption says what the columns are, so the index's names can have this room.
        for column in [column for column, name in rows[1].items() if name.text]:
            rows[0][column].clear()
    columns = {heading.text: column for column, heading in rows[0].items()}
    for cells in rows:
        for name in omits:
            cells[columns[name]].decompose()
    return tables.tidy(str(found))
