"""Show the Colab, Binder and source buttons only when there is a repository to point at."""

from sphinx.application import Sphinx
from sphinx.config import Config

from publishing import project


def add_repository_buttons(app: Sphinx, config: Config) -> None:
    """Turn the theme's buttons on if ``repository.url`` is set."""
    if not project.repository():
        return
    options = config.html_theme_options
    options.update(use_repository_button=True, use_source_button=True, use_issues_button=True)
    options["launch_buttons"].update(
        binderhub_url="https://mybinder.org",
        colab_url="https://colab.research.google.com",
        notebook_interface="jupyterlab",
    )
