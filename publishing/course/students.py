"""Student copies of the chapters: no solutions, no outputs, and every page that they link to."""

import pydoc
import re
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from publishing import links, project

HOW_TO_RUN = """\
> **To run this notebook** you need Python 3.11 or later, and the book's package. That is in the \
course kit's archive, which the book's teaching guide links to. In the archive's folder \
`students`, run `pip install jupyterlab "{wheel}[data]"` and then `jupyter lab`."""
DIRECTIVE = re.compile(r"^```\{(include|eval-rst)\}(.*?)^```$", re.MULTILINE | re.DOTALL)


def _written_out(directive: re.Match[str], page: Path) -> str:
    """The page that a directive includes, or the first line of help on each name in it."""
    if directive[1] == "include":
        return markdown(page.parent / directive[2].strip())
    helps = {name: pydoc.locate(name).__doc__ for name in re.findall(r":: ([\w.]+)", directive[2])}
    return "\n".join(f"- `{name}`: {str(text).splitlines()[0]}" for name, text in helps.items())


def markdown(path: Path) -> str:
    """Give all the Markdown of a page, that of a notebook's outputs included."""
    if path.suffix != ".ipynb":
        return DIRECTIVE.sub(lambda found: _written_out(found, path), path.read_text("utf-8"))
    cells = project.read(path).cells
    written = [cell.source for cell in cells if cell.cell_type == "markdown"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return "\n\n".join(written + [output.get("text/markdown", "") for output in outputs])


def without_solutions(path: Path, *, keep_outputs: bool) -> nbformat.NotebookNode:
    """Read a notebook and leave its solutions out."""
    notebook = project.read(path)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in project.tags(cell)]
    return notebook if keep_outputs else project.without_outputs(notebook)


def chapter_copy(path: Path) -> nbformat.NotebookNode:
    """A chapter with no outputs, since it asks for predictions, that says how to run it."""
    notebook = without_solutions(path, keep_outputs=False)
    note = HOW_TO_RUN.format(wheel=f"fairnb-{version('fairnb')}-py3-none-any.whl")
    notebook.cells.insert(1, new_markdown_cell(note, id="how-to-run"))
    return notebook


def by_itself(path: Path) -> nbformat.NotebookNode:
    """A chapter's copy to download alone, with no links to pages that are not beside it."""
    notebook = chapter_copy(path)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = links.to_words(cell.source)
    return notebook


def write(chapters: list[Path], root: Path, folder: Path) -> None:
    """Copy the chapters, and whatever their links lead to, keeping each one's place under root."""
    waiting, done = list(chapters), set()
    while waiting:
        source = waiting.pop()
        if source in done:
            continue
        done.add(source)
        if source in chapters:
            notebook = chapter_copy(source)
        elif source.suffix == ".ipynb":
            notebook = without_solutions(source, keep_outputs=True)
        else:
            # Every Jupyter shows a notebook's Markdown, but opens a .md file as raw text.
            notebook = new_notebook(cells=[new_markdown_cell(markdown(source), id="page")])
        copy = folder / source.relative_to(root).with_suffix(".ipynb")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(links.to_notebooks(nbformat.writes(notebook)), "utf-8")
        names = [name for name, _ in links.LOCAL_LINK.findall(markdown(source)) if name]
        waiting += [(source.parent / name).resolve() for name in names]
