"""Colours, markers, sizes and labels."""

import textwrap
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from fairnb._common.arrays import Floats
from fairnb.wording import number, signed

# Shades that colour-blind readers can tell apart, and dark enough to write labels in.
ORANGE, GREEN, BLUE, PURPLE = "#C85A00", "#00866B", "#1F62B0", "#A04A8F"
GREY, INK = "#737373", "#222222"
COLORS = [ORANGE, GREEN, BLUE, PURPLE, GREY, INK]
MARKERS = [("o", 7), ("*", 12), ("s", 6), ("^", 7), ("D", 6), ("P", 8)]
# For labels that matplotlib's own font lacks, such as Chinese: on Linux, macOS and Windows.
OTHER_SCRIPTS = ["Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic"]
WIDTH = 6.4  # inches: narrow enough for the text to stay legible on a phone
TITLE_WIDTH = 58  # characters


def use_style() -> None:
    """Give every later figure the book's look."""
    installed = fontManager.get_font_names()
    plt.rc("font", family=["DejaVu Sans", *(x for x in OTHER_SCRIPTS if x in installed)], size=11)
    plt.rc("figure", figsize=(WIDTH, 3.8), dpi=120)
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("text", color=INK)
    plt.rc("axes", prop_cycle=plt.cycler(color=COLORS), edgecolor=GREY, axisbelow=True)
    plt.rc("axes", titlesize=11, titlelocation="left", labelcolor=INK)
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("xtick", labelsize=10, color=INK)
    plt.rc("ytick", labelsize=10, color=INK)
    plt.rc("legend", fontsize=10, frameon=False)
    plt.rc("lines", linewidth=2, solid_capstyle="round")
    plt.rc("patch", edgecolor="white", force_edgecolor=True)
    plt.rc("grid", color="0.8")


@contextmanager
def offscreen() -> Iterator[None]:
    """Draw without displaying, and leave matplotlib's settings as they were."""
    # Jupyter turns on inline display with the first figure, which must not be undone below.
    plt.close(plt.figure())
    with plt.rc_context({"figure.constrained_layout.use": True}), plt.ioff():
        yield


def panels(
    title: str | None = None, rows: int = 1, columns: int = 1, height: float = 3.8, **options: Any
) -> tuple[Figure, Any]:
    """``plt.subplots`` at the book's width, under a title."""
    fig, axes = plt.subplots(
        rows, columns, figsize=(WIDTH, height), layout="constrained", **options
    )
    if title:
        set_title(fig, title)
    return fig, axes


def set_title(fig: Figure | SubFigure, title: str) -> None:
    """Put a title at the top left of a figure."""
    fig.suptitle(as_text(title, TITLE_WIDTH), x=0.01, ha="left", fontsize=12, fontweight="bold")


def lines(table: pd.DataFrame, title: str, *, height: float = 3.8) -> Axes:
    """A line for each column of a table, against its index, with a key underneath."""
    fig, ax = panels(title, height=height)
    ax.set_prop_cycle(color=[BLUE, PURPLE, INK, GREY], linestyle=["-", "--", "-.", ":"])
    for name, values in table.items():
        ax.plot(values.dropna(), label=as_text(name))
    fig.legend(loc="outside lower center", ncols=min(4, table.shape[1]))
    return ax


def rings(ax: Any, spokes: Sequence[str], levels: Sequence[float], title: str) -> Floats:
    """Lay out a radar chart on polar axes. Return the spokes' angles, with the first repeated."""
    angles = np.linspace(0, 2 * np.pi, len(spokes) + 1) + np.pi / len(spokes)
    ax.set_xticks(angles[:-1], spokes)
    ax.set_yticks(levels, [f"{level:g}" for level in levels], fontsize=8, color=GREY)
    ax.set(ylim=(0, 1.05 * max(levels)), rlabel_position=0, frame_on=False)
    ax.tick_params(axis="x", pad=9)
    ax.set_title(as_text(title, 34), loc="center", fontsize=10, fontweight="bold")
    return angles


def label(ax: Axes, text: str, x: float, y: float, color: str = INK, **options: Any) -> None:
    """Write a label directly on a plot."""
    options = {"fontsize": 10, "va": "center", **options}
    ax.text(x, y, as_text(text), color=color, **options)


def percent(axis: Any, *, sign: bool = False) -> None:
    """Mark an axis in percent, with plus signs if it shows a difference."""
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(
        lambda value, _: number(100 * round(value, 6), "+g" if sign else "g") + "%"
    )


def points(axis: Any) -> None:
    """Mark an axis of changes in B in percentage points."""
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: signed(100 * round(value, 6), "g"))


def looks(subgroups: Iterable[tuple[Hashable, Hashable]]) -> dict[Any, dict[str, Any]]:
    """Plot options for each subgroup: colour for the visible attribute, marker for the hidden."""
    pairs = list(dict.fromkeys(subgroups))
    visible, hidden = (list(dict.fromkeys(labels)) for labels in zip(*pairs, strict=True))
    if set(visible) <= {"orange", "green"}:
        visible = ["orange", "green"]  # the model's groups keep their own colours in any order
    options = {}
    for first, second in pairs:
        marker, size = MARKERS[hidden.index(second) % len(MARKERS)]
        color = COLORS[visible.index(first) % len(COLORS)]
        options[first, second] = {"color": color, "marker": marker, "markersize": size}
    return options


def as_text(text: object, width: int | None = None) -> str:
    """Text that matplotlib will draw as it is, and not read as maths between dollar signs."""
    wrapped = textwrap.fill(str(text), width) if width else str(text)
    return wrapped.replace("$", r"\$")
