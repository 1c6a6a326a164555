"""How scores are spread in each subgroup."""

import pandas as pd
from matplotlib.axes import Axes

from fairnb.plots._style import as_text, label, looks, panels
from fairnb.wording import subgroup_name


def distributions(
    histogram: pd.DataFrame, *, xlabel: str, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """A histogram for each subgroup, one above another, each scaled to its own tallest bar.

    `histogram` has the two attributes, then each bin's ``left`` and ``right`` edge and ``count``.
    """
    groups = dict(list(histogram.groupby(list(histogram.columns[:2]), sort=False, observed=True)))
    if ax is None:
        _, ax = panels(title, height=1.2 + 0.8 * len(groups))
    for row, (name, look) in enumerate(looks(groups).items()):  # type: ignore[arg-type]
        bins, floor = groups[name], -row
        tops = floor + 0.72 * bins["count"] / bins["count"].max()
        edges = [*bins["left"], bins["right"].iloc[-1]]
        shade = 0.75 if look["marker"] == "o" else 0.4
        ax.stairs(tops, edges, baseline=floor, fill=True, color=look["color"], alpha=shade, lw=0)
        ax.hlines(floor, edges[0], edges[-1], look["color"], linewidth=0.8)
        ax.plot(edges[0], floor + 0.84, **look, clip_on=False)
        text = f"    {subgroup_name(name)} (n = {bins['count'].sum():,})"
        label(ax, text, edges[0], floor + 0.83, look["color"])
    ax.set(xlabel=as_text(xlabel), yticks=[], ylim=(0.95 - len(groups), 1))
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax
