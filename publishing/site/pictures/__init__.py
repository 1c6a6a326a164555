"""The live pictures of the site and the slides, which a cell's ``picture`` metadata asks for."""

import base64
import json
from html import escape
from pathlib import Path
from typing import Any

from fairnb import datasets

HERE = Path(__file__).parent


def head() -> str:
    """The styles and the modules, inline, as a page on disk may not import a file."""
    modules = {
        path.stem: f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in sorted(HERE.glob("*.js"))
    }
    styles = (HERE / "pictures.css").read_text("utf-8")
    imports = json.dumps({"imports": modules})
    return f'<style>{styles}</style><script type="importmap">{imports}</script>'


def html(cell: str, picture: dict[str, Any]) -> str:
    """A picture's place. `picture` has its module's ``name``, and any options for it."""
    name = picture["name"]
    options = escape(json.dumps(picture | DATA.get(name, dict)()))
    return (
        f'<script type="module">import {{ mount }} from "{name}";'
        f'const root = document.getElementById("live-{cell}");'
        "mount(root, JSON.parse(root.dataset.options));</script>"
        f'<div id="live-{cell}" class="live-picture {name} tex2jax_ignore mathjax_ignore" '
        f'data-options="{options}"></div>'
    )


def _hospitals() -> dict[str, Any]:
    table = datasets.load("hospitals")
    per_doctor = table[["outpatients", "inpatients"]].div(table["doctors"], axis=0)
    return {"hospitals": per_doctor.T.to_dict("list")}


def _occupations() -> dict[str, Any]:
    groups = ["White", "Black or African American", "Asian", "Hispanic or Latino", "Women", "Men"]
    impact = datasets.results("occupations").impact[groups].sort_index().round(6)
    # A group that holds every job has an infinite DI, which JSON cannot hold.
    return {"occupations": impact.clip(upper=1e6).T.to_dict("list")}


DATA = {"hospitals": _hospitals, "occupations": _occupations}
