"""Run notebooks from a fresh kernel and store their outputs.

Usage: ``python -m publishing.execute [NOTEBOOK ...]``
"""

import base64
import os
import sys
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from publishing import project

WELCOME = project.ROOT / "book" / "welcome.ipynb"
README_PICTURE = project.ROOT / "book" / "_static" / "paradox.png"


def own_sockets() -> Config:
    """Kernels that start side by side can pick the same port. Windows has only ports."""
    sockets = {"transport": "ipc", "ip": f"{gettempdir()}/kernel-{uuid4().hex[:12]}"}
    return Config(KernelManager=Config(sockets if os.name == "posix" else {}))


def run(notebook: nbformat.NotebookNode, folder: Path, *, for_site: bool = False) -> None:
    """Fill in a notebook's outputs, with frames for sliders and nothing that varies by run."""
    environment = {**os.environ, "FAIRNB_STATIC": "1", "TQDM_DISABLE": "1"}
    if for_site:
        environment["PYTHONPATH"] = str(project.ROOT)
    NotebookClient(
        notebook,
        config=own_sockets(),
        kernel_name="python3",
        timeout=project.settings()["execute"]["timeout"],
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--ext=publishing.site.figures"] if for_site else [],
    ).execute(cwd=str(folder), env=environment)
    notebook.metadata.language_info.pop("version", None)


def readme_picture() -> bytes:
    """Give the welcome page's figure, which the README shows too."""
    (cell,) = [cell for cell in project.read(WELCOME).cells if cell.id == "paradox-picture"]
    return base64.b64decode(cell.outputs[0].data["image/png"])


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or project.notebooks():
        print(f"Running {path.name}", flush=True)
        notebook = project.read(path)
        run(notebook, path.parent)
        nbformat.write(notebook, path)
    README_PICTURE.write_bytes(readme_picture())
