"""Draw each figure for the site as vectors, once as it is and once to fit a phone.

This is an IPython extension, which the build loads into each notebook's kernel.
"""

import base64
import html
import io
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.core.pylabtools import print_figure
from IPython.display import display
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from fairnb import explore

PIXELS_PER_INCH = 110
MOST_MARKS = 2000  # any more are drawn as a picture within the figure
# A phone has 360 pixels for this many inches, which makes 9 points just over 10 pixels.
NARROW_INCHES, NARROW_POINTS = 4.4, 9
LINE = 46  # characters that fit across it


def load_ipython_extension(shell: Any) -> None:
    """Take over the display of figures, and the drawing of sliders' frames."""
    shell.display_formatter.ipython_display_formatter.for_type(Figure, _show)
    explore._frame = frame


def _show(figure: Figure) -> None:
    for_the_pdf = print_figure(figure, base64=True)
    display({"image/png": for_the_pdf, "text/html": frame(figure, "")[1]}, raw=True)


def frame(figure: Figure, alt: str) -> tuple[str, str]:
    """Give the addresses of a figure's two forms, and the HTML that chooses between them.

    The figure is left narrow.
    """
    for marks in figure.findobj(Collection):
        if max(len(marks.get_paths()), np.shape(marks.get_offsets())[0]) > MOST_MARKS:
            marks.set_rasterized(True)
    wide, wide_size = _svg(figure)
    _make_narrow(figure)
    narrow, narrow_size = _svg(figure)
    return f"{wide}|{narrow}", (
        f'<picture><source media="screen and (max-width: 600px)" srcset="{narrow}" {narrow_size}>'
        f'<img src="{wide}" alt="{html.escape(alt)}" {wide_size}></picture>'
    )


def _svg(figure: Figure) -> tuple[str, str]:
    drawing = io.BytesIO()
    figure.set_dpi(explore.PRINT_DPI)
    with mpl.rc_context({"svg.hashsalt": "the same in every build"}):
        FigureCanvasSVG(figure).print_svg(drawing, metadata={"Date": None})
    width, height = figure.get_size_inches() * PIXELS_PER_INCH
    address = "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
    return address, f'width="{width:.0f}" height="{height:.0f}"'


def _make_narrow(figure: Figure) -> None:
    """Lay a figure out again, with one size of type, shorter lines and fewer ticks."""
    figure.set_figwidth(NARROW_INCHES)
    if not figure.subfigs:
        _stack(figure)
    for ax in figure.axes:
        share = ax.get_position().width
        ax.tick_params(labelsize=NARROW_POINTS)
        _wrap(ax.xaxis.label, LINE)
        if isinstance(ticks := ax.xaxis.get_major_locator(), MaxNLocator):
            ticks.set_params(nbins=max(3, round(7 * share)))
        titles = ax.get_title("left"), ax.get_title("center")
        for title in ax.get_children():
            if isinstance(title, Text) and title.get_text() in titles:
                _wrap(title, LINE if share > 0.5 else LINE // 2)
    for legend in list(figure.legends):
        _refill(figure, legend)
    heading = figure.get_suptitle()
    for text in figure.findobj(Text):
        text.set_fontsize(NARROW_POINTS)
        if text.get_text() == heading:
            text.set(text=fill(text.get_text(), LINE), fontsize=NARROW_POINTS + 1)


def _wrap(text: Text, width: int) -> None:
    if any(len(line) > width for line in text.get_text().splitlines()):
        text.set_text(fill(text.get_text(), width))


def _stack(figure: Figure) -> None:
    """Put a single row of panels one above another, each with its own vertical axis."""
    panels = [(ax, place) for ax in figure.axes if (place := ax.get_subplotspec())]
    first, (rows, columns) = figure.axes[0], panels[0][1].get_gridspec().get_geometry()
    if rows > 1 or columns == 1:
        return
    figure.set_figheight(0.8 + 2.3 * columns)
    grid = figure.add_gridspec(columns, 1)
    for ax, place in panels:
        ax.set_subplotspec(grid[place.colspan.start])
        shared = ax.get_shared_y_axes().joined(ax, first)
        ax.yaxis.label.set(text=fill((first if shared else ax).get_ylabel(), 26), visible=True)
        if shared:
            ax.tick_params(labelleft=True)
    figure.draw_without_rendering()  # the ticks change, so the margins need a second pass


def _refill(figure: Figure, legend: Legend) -> None:
    """Draw a key again under the figure, in as many columns as fit."""
    names = [fill(text.get_text(), LINE) for text in legend.texts]
    legend.remove()
    figure.legend(  # type: ignore[call-overload]
        legend.legend_handles,
        names,
        title=legend.get_title().get_text(),
        loc="outside lower center",
        ncols=60 // (max(map(len, names)) + 6) or 1,
        fontsize=NARROW_POINTS,
        columnspacing=1,
        handletextpad=0.5,
    )
