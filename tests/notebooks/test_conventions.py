"""The conventions of CONTRIBUTING.md, checked on the notebooks as they are stored."""

import re
import subprocess
import sys

import nbformat
import pytest

from fairnb.datasets import SOURCES
from publishing import execute, project, setup_cells, solutions
from publishing.site.extension.exercises import CHECK


def every(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def code_cells(path, tag=None):
    cells = [cell for cell in project.read(path).cells if cell.cell_type == "code"]
    return [cell for cell in cells if tag is None or tag in project.tags(cell)]


def outputs(path):
    return [(cell, output) for cell in code_cells(path) for output in cell.outputs]


def verdict(cell):
    """The exercise that a cell checks, and the last line that it prints."""
    (exercise,) = re.findall(r'\bcheck\(\s*"([^"]+)"', cell.source)
    printed = "".join(output.get("text", "") for output in cell.outputs)
    return exercise, printed.splitlines()[-1]


@every(project.notebooks())
def test_notebook_was_run_from_top_to_bottom(path):
    notebook = project.read(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata, "store outputs with `make notebooks`"
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1)), "run `make notebooks`"


@every(project.notebooks())
def test_setup_cell_follows_the_repository_address(path):
    first = code_cells(path)[0]
    assert code_cells(path, "setup") == [first]
    assert first.source == setup_cells.source(), "run `make setup-cells`"


@every(project.chapters())
def test_each_starter_says_not_yet_and_has_a_solution(path):
    starters = dict(map(verdict, code_cells(path, "starter")))
    cells = project.read(path).cells
    code = "\n".join(cell.source for cell in cells if "<summary>Solution" in cell.source)
    assert list(starters) == CHECK.findall(code) != []
    assert [name for name, line in starters.items() if not line.startswith("Not yet")] == []


@every(project.chapters())
def test_solutions_are_folded_text_that_run_all_leaves_alone(path):
    for cell in project.read(path).cells:
        folded = re.match(r"<details>\s*<summary>(Solution|Discussion)", cell.source)
        assert ("solution" in project.tags(cell)) == bool(folded), cell.id


@every(project.chapters())
def test_solutions_pass_the_linter(path):
    notebook = nbformat.writes(solutions.as_code(project.read(path)))
    for command in ["check"], ["format", "--check"]:
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", path]
        result = subprocess.run(ruff, input=notebook, text=True, capture_output=True)
        assert result.returncode == 0, result.stdout + result.stderr


@every(project.notebooks())
def test_every_figure_has_alt_text(path):
    missing = [
        cell.id
        for cell, output in outputs(path)
        if "image/png" in output.get("data", {})
        and not cell.metadata.get("mystnb", {}).get("image", {}).get("alt")
        and not output.metadata.get("image/png", {}).get("alt")
    ]
    assert missing == []


@every(project.chapters())
def test_every_figure_has_a_caption(path):
    drawn = [cell for cell, output in outputs(path) if "image/png" in output.get("data", {})]
    assert [c.id for c in drawn if not {"caption", "picture"} & set(c.metadata)] == []


@every(project.chapters())
def test_every_slide_has_a_title_and_something_to_show(path):
    for cell in project.read(path).cells:
        if "slide" in project.tags(cell):
            assert ("slide_title" in cell.metadata) != ("caption" in cell.metadata), cell.id
            assert cell.cell_type == "markdown" or cell.outputs, cell.id
            assert cell.cell_type == "markdown" or cell.metadata.get("slide_caption"), cell.id


@every(project.notebooks())
def test_outputs_hold_no_warning_and_no_machine_path(path):
    machine_path = re.compile(r"(?<![\w.])/(home|Users|root|tmp|var|work|opt|usr)/|site-packages")
    for cell, output in outputs(path):
        assert output.output_type != "error", cell.id
        assert output.get("name") != "stderr", cell.id
        texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
        text = re.sub(r"base64,[\w+/=]+", "", "\n".join([output.get("text", ""), *texts]))
        assert not machine_path.search(text), cell.id


@every(project.chapters())
def test_markdown_reads_well_outside_the_book(path):
    myst = re.compile(r"^\s*(`{3,}|:{3,})\s*\{|\{[\w:-]+\}`|^\([\w-]+\)=$", re.MULTILINE)
    for cell in project.read(path).cells:
        if cell.cell_type == "markdown":
            assert not myst.search(cell.source), cell.id


@every(project.chapters())
def test_a_chapter_ends_with_two_to_four_pointers(path):
    heading, *lines = project.read(path).cells[-1].source.splitlines()
    assert heading == "## Further reading"
    assert 2 <= sum(line.startswith("- ") and "](" in line for line in lines) <= 4


def test_each_number_of_ours_on_the_scorecard_is_in_the_cell_that_its_row_links_to():
    def numbers(text):
        return set(re.findall(r"−?\d(?:[\d,]*\d)?(?:\.\d+)?", text.replace(" -", " −")))

    scorecard = project.ROOT / "book" / "scorecard.ipynb"
    cards = "\n".join(output.data["text/markdown"] for _, output in outputs(scorecard))
    rows = re.findall(r"\]\((.*?)#cell-id=(.*?)\) \|.*\| (.*) \|$", cards, re.MULTILINE)
    assert len(rows) > 50
    for link, name, ours in rows:
        (cell,) = [c for c in project.read(scorecard.parent / link).cells if c.id == name]
        shown = [o.get("text") or o.data["text/plain"] for o in cell.get("outputs", [])]
        shown.append(cell.metadata.get("mystnb", {}).get("image", {}).get("alt", ""))
        assert numbers(ours) <= numbers(" ".join(shown)), (name, ours)


@every(project.chapters())
def test_a_chapter_links_to_the_api_reference(path):
    assert any("](../book/api.md#" in cell.source for cell in project.read(path).cells)


@pytest.mark.parametrize(
    ("number", "sources"),
    {
        5: "pisa",
        6: "chicago_2020 chicago_2026",
        7: "sysconf",
        8: "compas",
        11: "bls",
        15: "gujarat",
    }.items(),
)
def test_the_size_and_host_of_a_download_are_given_before_its_switch(number, sources):
    cells = project.read(project.chapters()[number - 1]).cells
    notice = next(cell.source for cell in cells if "RECOMPUTE" in cell.source)
    files = [file for name in sources.split() for file in SOURCES[name].files]
    stated = re.search(r"fetches .*?([\d.]+) MB", notice)[1]
    assert float(stated) == round(sum(file.size for file in files) / 1e6, len(stated.split(".")[1]))
    assert all(f"`{file.url.split('/')[2]}`" in notice for file in files)


def test_the_readmes_picture_is_the_welcome_pages():
    assert execute.README_PICTURE.read_bytes() == execute.readme_picture(), "run `make notebooks`"
    assert execute.README_PICTURE.name in (project.ROOT / "README.md").read_text("utf-8")


def test_the_open_projects_first_lines_run():
    page = (project.ROOT / "book" / "project.md").read_text("utf-8")
    (code,), names = re.findall(r"```python\n(.*?)```", page, re.S), {}
    exec(code, names)
    assert len(names["people"]) == 21791
    assert sum(map(int, re.findall(r"^\| [\w, ]+ \| (\d+) \|", page, re.M))) == 100
