"""Rebuild the bundled tables and stored results: ``make data``.

``python -m publishing.data bundled sysconf`` rebuilds only the parts named.
"""

import sys
from pathlib import Path

import pandas as pd

from fairnb._common.options import check_choice
from fairnb.datasets import _cases as cases
from fairnb.datasets._storage import BUNDLED, STORED, to_text
from publishing.data import bundled

PARTS = ["bundled", *(name for name in cases.CASES if name not in cases.NEVER_SEEN)]


def rebuild(parts: list[str]) -> None:
    """Write each part's files, downloading what is not on this machine."""
    for part in parts:
        check_choice("A part", part, PARTS)
    for part in parts:
        print(f"Rebuilding {part}", flush=True)
        if part == "bundled":
            write_folder(BUNDLED, bundled.build())
        else:
            case = cases.CASES[part]
            sample = case.read(*cases.files(case.source, download=True))
            write_folder(STORED / part, case.compute(sample))


def write_folder(folder: Path, tables: dict[str, pd.DataFrame]) -> None:
    """Make a folder's CSV files exactly these tables."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.csv"):
        if stale.stem not in tables:
            stale.unlink()
    for name, table in tables.items():
        (folder / f"{name}.csv").write_bytes(to_text(table).encode())


if __name__ == "__main__":
    rebuild(sys.argv[1:] or PARTS)
