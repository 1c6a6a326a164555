"""A progress bar that only a long run shows."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

QUIET_SECONDS = 3.0

Step = TypeVar("Step")


def with_bar(steps: Iterable[Step], title: str, *, show: bool = True) -> Iterable[Step]:
    """The same steps, with a bar once they have taken a few seconds."""
    # On stderr, a notebook would keep an empty red stripe where the bar had been.
    return tqdm(steps, title, delay=QUIET_SECONDS, leave=False, disable=not show, file=sys.stdout)


def one_long_step(title: str, *, show: bool) -> tqdm:
    """A bar for a `with` block that cannot report on itself, and so shows from the start."""
    return tqdm(desc=title, total=1, leave=False, disable=not show, file=sys.stdout)
