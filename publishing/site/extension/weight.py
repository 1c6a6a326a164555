"""Keep the site's pages light."""

import base64
import hashlib
import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

FIGURE = re.compile(r"data:image/svg\+xml;base64,([\w+/=]+)")


def drop_icon_script(app: Sphinx, error: Exception | None) -> None:
    """Empty the theme's 1.5 MB of icons as a script. Its icon font draws the same ones."""
    if app.builder.format == "html" and error is None:
        Path(app.outdir, "_static/scripts/fontawesome.js").write_text("")


def save_figures(app: Sphinx, page: nodes.document) -> None:
    """Move the figures out of the page, so that each form and frame loads only if it is shown."""

    def save(match: re.Match[str]) -> str:
        picture = base64.b64decode(match[1])
        name = f"_images/{hashlib.sha256(picture).hexdigest()[:16]}.svg"
        Path(app.outdir, "_images").mkdir(exist_ok=True)
        Path(app.outdir, name).write_bytes(picture)
        return relative_uri(app.builder.get_target_uri(app.env.docname), name)

    for node in page.findall(nodes.raw):
        node[:] = [nodes.Text(FIGURE.sub(save, node.astext()))]
