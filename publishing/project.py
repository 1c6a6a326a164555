"""Where the book's sources are, and the settings that its tools share."""

import re
from pathlib import Path
from typing import Any

import nbformat
import yaml

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "_build" / "html"
COURSE = ROOT / "_build" / "course"


def settings() -> dict[str, Any]:
    """Read ``_config.yml``."""
    return yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))


def repository() -> str:
    """Give the book's address, if it is set. Colab opens notebooks only from GitHub."""
    url = settings()["repository"]["url"]
    if url and not re.fullmatch(r"https://github\.com/[\w-]+/[\w.-]+(?<!\.git)", url):
        raise ValueError(
            f"repository.url in _config.yml is {url!r}. Write it as "
            "https://github.com/OWNER/NAME, without .git or a last slash, or leave it empty."
        )
    return url


def chapters() -> list[Path]:
    """List the chapters, in order."""
    return sorted((ROOT / "notebooks").glob("*.ipynb"))


def notebooks() -> list[Path]:
    """List the chapters and the other pages that are notebooks."""
    return chapters() + sorted((ROOT / "book").glob("*.ipynb"))


def read(path: Path) -> nbformat.NotebookNode:
    """Read a notebook."""
    return nbformat.read(path, as_version=4)


def title(notebook: nbformat.NotebookNode) -> str:
    """Give the heading that a notebook begins with."""
    return notebook.cells[0].source.splitlines()[0].lstrip("# ")


def tags(cell: nbformat.NotebookNode) -> list[str]:
    """List a cell's tags."""
    return cell.metadata.get("tags", [])


def without_outputs(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Clear a notebook's outputs, and return it."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook
