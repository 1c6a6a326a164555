"""Sliders over a figure: a live panel in Jupyter, pre-rendered frames where no kernel runs."""

import base64
import html
import io
import itertools
import json
import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from importlib.resources import files
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from fairnb.plots._style import offscreen
from fairnb.wording import NOT_MATHS

Draw = Callable[..., Figure | Axes]

MAX_FRAMES = 100
FRAME_DPI = 120
FRAME_COLOURS = 96
PRINT_DPI = 200
CSS_DPI = 100


@dataclass(frozen=True)
class Slider:
    """One parameter that a reader can move.

    Parameters
    ----------
    label : str
        The words beside the control.
    stops : sequence
        The values, numbers or strings, that get a pre-rendered frame. With a single stop the
        parameter is fixed on the static site, and free only in the live panel. Strings and
        years are chosen with buttons, or from a menu in the live panel.
    start : optional
        The stop shown first. The default is the first.
    live : tuple or list, optional
        What the live panel offers: ``(min, max, step)`` for a slider, or a list for a
        dropdown. The default is the stops.
    format : str
        How a value is written, in the form that ``str.format`` takes.

    Examples
    --------
    >>> from fairnb.explore import Slider
    >>> share = Slider("Share selected", [0.1, 0.2], live=(0.1, 0.4, 0.1), format="{:.0%}")
    >>> share.live_values()
    [0.1, 0.2, 0.3, 0.4]
    """

    label: str
    stops: Sequence[Any]
    _: KW_ONLY
    start: Any = None
    live: tuple[float, float, float] | list[Any] | None = None
    format: str = "{}"

    def __post_init__(self) -> None:
        if len(self.stops) == 0:
            raise ValueError(f"Slider {self.label!r} has no stops. Give it at least one value.")
        if self.start is not None and self.start not in list(self.stops):
            raise ValueError(
                f"Slider {self.label!r} starts at {self.start!r}, which is not among its stops "
                f"{list(self.stops)}. Add it to them, or start at one of them."
            )

    @property
    def _position(self) -> int:
        return 0 if self.start is None else list(self.stops).index(self.start)

    @property
    def _first(self) -> Any:
        return list(self.stops)[self._position]

    @property
    def _names(self) -> bool:
        return all(isinstance(v, str) or re.fullmatch(r"(19|20)\d\d", str(v)) for v in self.stops)

    def _control(self) -> dict[str, Any]:
        stops = [self.format.format(value) for value in self.stops]
        return {"label": self.label, "stops": stops, "start": self._position, "names": self._names}

    def live_values(self) -> list[Any]:
        """List the values that the live panel offers. The start is always among them."""
        if self.live is None:
            return list(self.stops)
        if isinstance(self.live, list):
            return self.live if self._first in self.live else [self._first, *self.live]
        low, high, step = self.live
        # Rounding keeps 0.1 + 2 * 0.1 from becoming 0.30000000000000004.
        steps = math.floor(round((high - low) / step, 9))
        return sorted({self._first, *(round(low + i * step, 12) for i in range(steps + 1))})


def explore(draw: Draw, /, *, alt: str, **sliders: Slider) -> None:
    """Show a figure with a control for each of its parameters.

    In a running notebook this is an ipywidgets panel. With the environment variable
    ``FAIRNB_STATIC=1``, which the book's build sets, it is plain HTML that holds a frame for
    every combination of stops.

    Parameters
    ----------
    draw : callable
        Takes one keyword for each slider, and returns a matplotlib Figure or Axes.
    alt : str
        What the figure shows, for readers who cannot see it.
    **sliders : Slider
        The controls, named after the parameters of ``draw``.
    """
    if os.environ.get("FAIRNB_STATIC") == "1":
        _show_frames(draw, alt, sliders)
    else:
        display(_live_panel(draw, alt, sliders))


def _draw(draw: Draw, values: dict[str, Any]) -> Figure:
    # Constrained layout, unlike cropping, gives every frame the same size.
    with offscreen():
        drawn = draw(**values)
    figure = drawn.figure if isinstance(drawn, Axes) else drawn
    if not isinstance(figure, Figure):
        raise ValueError(
            f"The drawing function returned {type(drawn).__name__}. "
            "End it with `return ax` or `return fig`."
        )
    plt.close(figure)
    return figure


def _render(figure: Figure, dpi: int) -> Image.Image:
    figure.set(dpi=dpi, facecolor="white")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.frombytes("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")


def _encode(picture: Image.Image, kind: str, **options: Any) -> str:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return base64.b64encode(buffer.getvalue()).decode()


def _image_tag(source: str, alt: str, size: tuple[int, int], dpi: int) -> str:
    width, height = (pixels * CSS_DPI // dpi for pixels in size)
    return (
        f'<img src="{source}" alt="{html.escape(alt)}" width="{width}" height="{height}"'
        ' style="max-width: 100%; height: auto">'
    )


def _frame(figure: Figure, alt: str) -> tuple[str, str]:
    """Give a frame's address and its HTML. The site's build puts its own function here."""
    # For line drawings a small palette is both lighter and sharper than lossy compression.
    picture = _render(figure, FRAME_DPI).quantize(FRAME_COLOURS, method=Image.Quantize.FASTOCTREE)
    address = "data:image/webp;base64," + _encode(picture, "webp", lossless=True)
    return address, _image_tag(address, alt, picture.size, FRAME_DPI)


def _show_frames(draw: Draw, alt: str, sliders: dict[str, Slider]) -> None:
    count = math.prod(len(slider.stops) for slider in sliders.values())
    if count > MAX_FRAMES:
        raise ValueError(
            f"These sliders need {count} frames, and a page has room for {MAX_FRAMES}. "
            "Give fewer stops, and use `live=` for the full range."
        )
    start = {name: slider._first for name, slider in sliders.items()}
    frames = []
    for stops in itertools.product(*(slider.stops for slider in sliders.values())):
        values = dict(zip(sliders, stops, strict=True))
        address, tag = _frame(_draw(draw, values), alt)
        frames.append(address)
        if values == start:
            first = tag

    moving = [slider for slider in sliders.values() if len(slider.stops) > 1]
    controls = [slider._control() for slider in moving]
    setting = "; ".join(f"{s.label}: {s.format.format(s._first)}" for s in moving)
    # The script makes the controls, so a viewer that strips scripts shows no dead ones.
    page = (
        f'<div class="fairnb-explore {NOT_MATHS}"'
        f' data-controls="{html.escape(json.dumps(controls))}" data-frames="{" ".join(frames)}">\n'
        f"<p>{html.escape(setting)}</p>\n{first}\n"
        f"<script>{files('fairnb').joinpath('explore.js').read_text('utf-8')}</script>\n</div>"
    )
    png = _encode(_render(_draw(draw, start), PRINT_DPI), "png", dpi=(PRINT_DPI, PRINT_DPI))
    forms = {"text/html": page, "image/png": png, "text/plain": setting}
    display(forms, metadata={"image/png": {"alt": alt}}, raw=True)


def _live_panel(draw: Draw, alt: str, sliders: dict[str, Slider]) -> ipywidgets.VBox:
    def redraw(**values: Any) -> None:
        picture = _render(_draw(draw, values), PRINT_DPI)
        source = "data:image/png;base64," + _encode(picture, "png")
        tag = _image_tag(source, alt, picture.size, PRINT_DPI)
        display({"text/html": tag, "text/plain": alt}, raw=True)

    controls = {name: _live_control(slider) for name, slider in sliders.items()}
    figure = ipywidgets.interactive_output(redraw, controls)
    return ipywidgets.VBox([*controls.values(), figure])


def _live_control(slider: Slider) -> ipywidgets.Widget:
    values = slider.live_values()
    options = {
        "options": [(slider.format.format(value), value) for value in values],
        "index": values.index(slider._first),
        "description": f'<span class="{NOT_MATHS}">{html.escape(slider.label)}</span>',
        "style": {"description_width": "15em"},
        "layout": {"width": "44em", "max_width": "98%"},
    }
    if isinstance(slider.live, list) or (slider._names and slider.live is None):
        control = ipywidgets.Dropdown(**options)
    else:
        control = ipywidgets.SelectionSlider(**options, continuous_update=False)
    control.description_allow_html = True  # ipywidgets 7 always does, and takes no such keyword
    return control
