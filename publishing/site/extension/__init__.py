"""The Sphinx extension that ``_config.yml`` loads."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.typing import ExtensionMetadata

from publishing.site.extension import (
    buttons,
    cells,
    citations,
    exercises,
    from_disk,
    glossary,
    kit,
    outputs,
    pdf,
    pdf_tables,
    questions,
    weight,
)


class EditPage(SphinxPostTransform):
    """What the site adds to a page, and the PDF does not."""

    default_priority = 200  # after links are resolved and cells are folded
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        citations.link(self.app, self.document)
        glossary.link(self.app, self.document)
        questions.hide_answers(self.app, self.document)
        kit.link(self.app, self.document)
        weight.save_figures(self.app, self.document)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register every part of the extension."""
    # Only the parts of MathJax that ``mathjax3_config`` lists, and not its 1.2 MB bundle.
    app.config.mathjax_path = "mathjax/startup.js"
    app.add_config_value("everyday_terms", {}, "html")
    app.connect("config-inited", buttons.add_repository_buttons)
    app.connect("env-before-read-docs", outputs.run_all)
    app.connect("source-read", outputs.add_outputs)
    app.connect("source-read", glossary.declare)
    app.add_transform(cells.Cells)
    app.add_post_transform(exercises.Exercises)
    app.add_post_transform(EditPage)
    app.add_post_transform(pdf.PrintCells)
    app.add_post_transform(pdf.PrintParts)
    app.add_post_transform(pdf_tables.FitTables)
    app.connect("html-page-context", cells.add_picture_modules)
    app.connect("build-finished", from_disk.write_pages)
    app.connect("build-finished", weight.drop_icon_script)
    return {"parallel_read_safe": True}
