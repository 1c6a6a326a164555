"""The assignments in JupyterLite, where a student types a seed and gets its data.

The site holds each seed's finished files and not their generator, whose checks on a draw would show
how to answer some of the questions.
"""

import shutil
import zipfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat

from publishing import project
from publishing.course import assignment_data, assignments, students

SEEDS = range(1, 301)
IN_THE_BROWSER = {
    "Keep this notebook in the same folder as its data.": (
        "Put your seed in the first code cell, and run it. Your work is kept only in this browser, "
        "so download a copy from **Files** whenever you stop."
    ),
    "Before you hand in, restart the kernel, run every cell and save.": (
        "**Download to hand in** runs every cell afresh, and tells you what is missing."
    ),
    " Run it last, and then save.": "",
}
SEED_CELL = """\
from fairnb.coursework import fetch_data

SEED = None  # the whole number that your instructor gave you
await fetch_data(SEED)"""


def name(source: Path) -> str:
    """What an assignment is called on the site."""
    return f"assignment_{source.stem}"


def notebooks() -> dict[str, nbformat.NotebookNode]:
    """Give the student's copy of each assignment, by its name on the site."""
    copies = {}
    for source in assignments.sources():
        notebook = students.without_solutions(source, keep_outputs=False)
        for cell in notebook.cells:
            for on_disk, in_browser in IN_THE_BROWSER.items():
                cell.source = cell.source.replace(on_disk, in_browser)
            cell.metadata.deletable = False
            cell.metadata.editable = cell.id.startswith(("starter-", "data"))
        first = [cell.id for cell in notebook.cells].index("data")
        seed = nbformat.v4.new_code_cell(SEED_CELL, id="seed", metadata={"deletable": False})
        notebook.cells.insert(first, seed)
        copies[f"{name(source)}.ipynb"] = notebook
    return copies


def write_data(out: Path, seeds: Iterable[int]) -> None:
    """Write a zip file of each seed's data, for `fairnb.coursework.fetch_data`."""
    (out / "seeds").mkdir(exist_ok=True)
    with ProcessPoolExecutor() as workers:
        for archive in workers.map(_archive, seeds):
            shutil.copy(archive, out / "seeds")


def _archive(seed: int) -> Path:
    # A seed's data never changes, so it is kept from one build to the next.
    path = project.ROOT / "_build" / "seeds" / f"{seed}.zip"
    if not zipfile.is_zipfile(path):
        files = assignment_data.files(seed)
        path.parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            for file, content in files.items():
                archive.writestr(zipfile.ZipInfo(file), content, zipfile.ZIP_DEFLATED)
    return path
