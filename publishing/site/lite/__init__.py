"""The chapters and assignments in JupyterLite, which runs them in the reader's browser."""

import hashlib
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from publishing import links, project
from publishing.site.lite import coursework, runtime

HERE = Path(__file__).parent
FOLDER = "run"  # within the site


def address(chapter: str, cell: str = "") -> str:
    """Where a chapter opens, from the top of the site."""
    return f"{FOLDER}/notebooks/index.html?path={chapter}.ipynb" + f"&cell={cell}" * bool(cell)


def build(site: Path, pyodide: Path | None) -> None:
    """Add JupyterLite to a site. Python comes from its makers' CDN, or from a copy of `pyodide`."""
    out = site / FOLDER
    shutil.rmtree(out, ignore_errors=True)
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "files").mkdir()
        for path in project.chapters():
            nbformat.write(ready_to_run(path), work / "files" / path.name)
        for name, notebook in coursework.notebooks().items():
            nbformat.write(_for_browser(notebook), work / "files" / name)
        shutil.copy(HERE / "jupyter-lite.json", work)
        options = ["--apps=notebooks", "--no-sourcemaps", "--no-unused-shared-packages"]
        runtime.run_module(
            "jupyterlite_core", "build", *options, f"--output-dir={out.resolve()}", cwd=work
        )
    for name in ("python.js", "startup.py"):
        shutil.copy(HERE / name, out)
    shutil.copytree(HERE / "reader", out / "reader")
    (out / "python.json").write_text(json.dumps(runtime.write(out, pyodide)))
    page = out / "notebooks" / "index.html"
    bar = (HERE / "reader" / "bar.html").read_text("utf-8")
    page.write_text(page.read_text("utf-8").replace("</body>", f"{bar}</body>"), "utf-8")


def ready_to_run(path: Path) -> nbformat.NotebookNode:
    """A chapter with no outputs and no set-up cell, whose links lead to the site's pages."""
    notebook = project.without_outputs(project.read(path))
    notebook.cells = [cell for cell in notebook.cells if "setup" not in project.tags(cell)]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = links.to_site(cell.source, path.parent.name)
    return _for_browser(notebook)


def _for_browser(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    notebook.metadata.kernelspec.update(name="python", display_name="Python (Pyodide)")
    # The reader's browser compares this with that of the copy that it has saved.
    text = json.dumps([cell.source for cell in notebook.cells])
    notebook.metadata.edition = hashlib.sha256(text.encode()).hexdigest()[:12]
    return notebook
