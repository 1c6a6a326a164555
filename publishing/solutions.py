"""A solution is stored as folded text, so that Run All gives nothing away, and run as code."""

import copy
import re
import tomllib
from importlib.resources import files

import nbformat

from publishing import project

KEY = tomllib.loads((files("fairnb") / "answers.toml").read_text("utf-8"))
FOLDED = re.compile(
    r"<details>\n<summary>Solution</summary>\n\n```python\n(.*)\n```\n\n</details>", re.DOTALL
)


def answer(exercise: str) -> str:
    """An exercise's answer, in words.

    >>> answer("1.1"), answer("5.1")
    ('−0.4', 'yes, no')
    """
    parts = given if isinstance(given := KEY[exercise]["answer"], list) else [given]
    text = ", ".join(map(str, parts))
    return text.replace("True", "yes").replace("False", "no").replace("-", "−")


def as_code(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Give a copy in which each solution is a code cell, which the site folds."""
    runnable = copy.deepcopy(notebook)
    for cell in runnable.cells:
        if "solution" in project.tags(cell) and (folded := FOLDED.fullmatch(cell.source)):
            cell.update(cell_type="code", source=folded[1], outputs=[], execution_count=None)
            cell.metadata.tags.append("hide-cell")
    return runnable
