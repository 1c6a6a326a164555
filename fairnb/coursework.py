"""The first and last cells of an assignment: getting its data, and listing its answers."""

import io
import os
import zipfile
from collections.abc import Mapping
from typing import Any

import pandas as pd

SEED_LINE = "This copy goes with the data of seed {}."
WORKING = "application/vnd.fairnb.working+json"


async def fetch_data(seed: int | None) -> None:
    """In the book's JupyterLite, put the data of a student's `seed` beside the notebook."""
    from pyodide.http import pyfetch

    if not str(seed).isdecimal():
        raise ValueError("Set SEED to the whole number that you were given, and run this again.")
    number = int(str(seed))
    response = await pyfetch(f"{os.environ['FAIRNB_SEEDS']}{number}.zip")
    if response.status == 404:
        raise ValueError(
            f"This site has no data for seed {number}. Check the number, or ask your instructor."
        )
    response.raise_for_status()
    zipfile.ZipFile(io.BytesIO(await response.bytes())).extractall()
    print(SEED_LINE.format(number))


def hand_in(answers: Mapping[str, Any], working: Mapping[str, Any] | None = None) -> None:
    """List the answers, and store the working in the cell's output, for the marker to read.

    Parameters
    ----------
    answers : dict
        The answer to each part, such as ``"1a"``.
    working : dict, optional
        Steps on the way, each a Series, DataFrame, array or dict.
    """
    from IPython.display import display

    for part, answer in answers.items():
        alone = isinstance(answer, pd.Series) and len(answer) == 1
        print(part, answer.item() if alone else answer)
    steps = {}
    for name, step in (working or {}).items():
        table = pd.Series(step) if isinstance(step, dict) else step
        if pd.api.types.is_list_like(table):
            steps[name] = pd.DataFrame(table).to_json(orient="split", double_precision=15)
    if working:
        display({WORKING: steps, "text/plain": f"Working: {', '.join(steps) or 'none'}"}, raw=True)
