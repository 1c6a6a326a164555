"""Run the notebooks for the build, side by side, and only if their code or the package changed.

MyST-NB's own cache cannot see a change in the package, and keeps a cell's old tags and alt text.
"""

import hashlib
import html
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from publishing import execute, project, solutions

FIGURES = project.ROOT / "publishing" / "site" / "figures.py"


def run_all(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Bring every notebook's outputs up to date."""
    paths = [Path(env.doc2path(name)) for name in docnames]
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        list(workers.map(executed, [path for path in paths if path.suffix == ".ipynb"]))


def add_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    """Give Sphinx a notebook with fresh outputs in place of the stored one."""
    if (path := Path(app.env.doc2path(docname))).suffix == ".ipynb":
        source[0] = nbformat.writes(executed(path))


def executed(path: Path) -> nbformat.NotebookNode:
    """A notebook with its solutions as code, and the outputs that its code now gives."""
    notebook = solutions.as_code(project.read(path))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    key = hashlib.sha256(json.dumps([_package(), *(cell.source for cell in cells)]).encode())
    kept = project.ROOT / "_build" / "outputs" / path.stem / key.hexdigest()
    if not kept.is_file():
        print(f"Running {path.name}", flush=True)
        execute.run(notebook, path.parent, for_site=True)
        shutil.rmtree(kept.parent, ignore_errors=True)
        kept.parent.mkdir(parents=True)
        kept.write_text(json.dumps([cell.outputs for cell in cells]))
    for cell, outputs in zip(cells, json.loads(kept.read_text()), strict=True):
        cell.outputs = nbformat.from_dict(outputs)
        alt = html.escape(cell.metadata.get("mystnb", {}).get("image", {}).get("alt", ""))
        for data in (output.get("data", {}) for output in cell.outputs):
            if data.get("text/html", "").startswith("<picture>"):
                data["text/html"] = data["text/html"].replace('alt=""', f'alt="{alt}"')
    return notebook


@cache
def _package() -> str:
    files = [
        project.ROOT / "requirements.txt",
        FIGURES,
        *sorted(project.ROOT.glob("fairnb/**/*.*")),
    ]
    content = b"".join(file.read_bytes() for file in files if file.suffix != ".pyc")
    return hashlib.sha256(content).hexdigest()
