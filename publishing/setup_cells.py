"""Write each notebook's set-up cell from the repository's address.

Usage: ``python -m publishing.setup_cells [NOTEBOOK ...]``
"""

import sys
from pathlib import Path

import nbformat

from publishing import project

WITH_ADDRESS = '''\
# Set-up: on Colab this installs fairnb. Anywhere else it does nothing.
import sys

if "google.colab" in sys.modules:
    %pip install --quiet "fairnb[data] @ git+{url}@{branch}"'''

WITHOUT_ADDRESS = """\
# Set-up: this notebook needs the fairnb package, which `make lab` installs.
# Elsewhere, run `pip install .` in a copy of the book's repository."""


def source() -> str:
    """Give the text of the set-up cell."""
    address = project.settings()["repository"]
    return WITH_ADDRESS.format(**address) if project.repository() else WITHOUT_ADDRESS


def update(path: Path) -> None:
    """Rewrite a notebook's set-up cell, or add one before its first code cell."""
    notebook = project.read(path)
    cell = next((cell for cell in notebook.cells if "setup" in project.tags(cell)), None)
    if cell is None:
        cell = nbformat.v4.new_code_cell(id="setup", metadata={"tags": ["setup"]})
        kinds = [cell.cell_type for cell in notebook.cells]
        notebook.cells.insert(kinds.index("code") if "code" in kinds else len(kinds), cell)
    if cell.source != source():
        cell.source = source()
        nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or project.notebooks():
        update(path)
