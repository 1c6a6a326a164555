"""Write each student's assignments, with data made from their seed, and the instructor's key.

Usage: ``python -m publishing.course.assignments [SEED ...]``
"""

import argparse
import ast
import io
import json
import re
import shutil
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_output

from fairnb.coursework import SEED_LINE
from publishing import project, setup_cells
from publishing.course import assignment_data, students

FOLDER = project.COURSE / "assignments"
PART = re.compile(r"^- \*\*(\d[a-z])\*\* \((\d+) marks\)", re.MULTILINE)


def sources() -> list[Path]:
    """List the assignments, in order."""
    return sorted((project.ROOT / "assignments").glob("*.ipynb"))


def marks(notebook: nbformat.NotebookNode) -> dict[str, int]:
    """Read the marks for each part, such as 1a, from the questions."""
    prompts = "\n".join(cell.source for cell in notebook.cells if "exercise" in project.tags(cell))
    return {part: int(worth) for part, worth in PART.findall(prompts)}


def solved(source: Path, folder: Path) -> nbformat.NotebookNode:
    """Run the solutions on a folder's data, and keep the answers in the notebook's metadata.

    They run in this process, because starting a kernel takes longer than they do.
    """
    notebook = project.read(source)
    notebook.cells = [cell for cell in notebook.cells if "starter" not in project.tags(cell)]
    names: dict[str, Any] = {}
    for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), start=1):
        *steps, last = ast.parse(cell.source).body
        with chdir(folder), redirect_stdout(io.StringIO()) as printed:
            exec(compile(ast.Module(steps, []), source.name, "exec"), names)
            shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names)
        cell.execution_count = count
        if text := printed.getvalue():
            cell.outputs.append(new_output("stream", text=text))
        if shown is not None:
            data, _ = DisplayFormatter().format(shown)
            cell.outputs.append(new_output("execute_result", data, execution_count=count))
    notebook.metadata["answers"] = json.loads(names["key"].to_json(orient="index"))
    return notebook


def answer_table(instructor: Path) -> pd.DataFrame:
    """Gather the answers of every key in the instructor's folder, a row for each part."""
    rows = []
    for path in instructor.glob("seed-*/*.ipynb"):
        notebook = project.read(path)
        worth = marks(notebook)
        for part, entry in notebook.metadata.get("answers", {}).items():
            rows.append(
                {
                    "seed": int(path.parent.name.removeprefix("seed-")),
                    "assignment": path.stem,
                    "part": part,
                    "marks": worth[part],
                    "answer": _written(entry["answer"]),
                    "tolerance": entry["tolerance"] or 0,
                }
            )
    return pd.DataFrame(rows).sort_values(["seed", "assignment", "part"])


def build(seeds: list[int], folder: Path) -> None:
    """Write these seeds' copies and keys. Those of other seeds stay, and stay in the table."""
    for seed in seeds:
        print(f"Writing the assignments for seed {seed}", flush=True)
        student, key = (folder / reader / f"seed-{seed}" for reader in ("students", "instructor"))
        files = assignment_data.files(seed)
        for home in (student, key):
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir(parents=True)
            for name, content in files.items():
                (home / name).write_bytes(content)
        for source in sources():
            _save(
                students.without_solutions(source, keep_outputs=False), student / source.name, seed
            )
            _save(solved(source, key), key / source.name, seed)
    instructor = folder / "instructor"
    answer_table(instructor).to_csv(instructor / "answers.csv", index=False, lineterminator="\n")


def _save(notebook: nbformat.NotebookNode, path: Path, seed: int) -> None:
    notebook.cells[0].source += "\n\n" + SEED_LINE.format(seed)
    nbformat.write(notebook, path)
    setup_cells.update(path)


def _written(answer: object) -> str:
    if isinstance(answer, list):
        return "; ".join(answer) or "(empty list)"
    return str(round(answer, 4) + 0.0 if isinstance(answer, float) else answer)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a seed is a whole number, such as 17, not {text!r}")
    return int(text)


def main(arguments: list[str]) -> None:
    """Build the seeds that the command line names, or a sample for seed 1."""
    parser = argparse.ArgumentParser(prog="python -m publishing.course.assignments")
    parser.add_argument(
        "seeds", nargs="*", type=_seed, default=[1], metavar="SEED", help="one for each student"
    )
    build(parser.parse_args(arguments).seeds, FOLDER)
    print(f"Give each student one folder from {FOLDER / 'students'}")
    print(f"The keys and answers.csv are in {FOLDER / 'instructor'}")


if __name__ == "__main__":
    main(sys.argv[1:])
