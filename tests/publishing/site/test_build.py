"""The machinery, tried on a book of two pages: above all, that its checks can fail."""

import os
import shutil
import subprocess
import sys
from unittest.mock import Mock, call

import nbformat
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from publishing import execute, project, setup_cells, tables

ADDRESS = "https://github.com/example/picked"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def write_chapter(path, code):
    cells = [
        new_markdown_cell("# Chapter\n\nSee [below](#cell-id=words).", id="title"),
        new_code_cell(code, id="sum"),
        new_markdown_cell("Some words.", id="words"),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), path)
    setup_cells.update(path)


def make(target, folder, *settings):
    """Run the real Makefile's recipe, with this environment's programs."""
    tools = [f"BIN={os.path.dirname(sys.executable)}", "INSTALLED="]
    command = ["make", "-f", project.ROOT / "Makefile", target, *tools, *settings]
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def write_book(folder, *, code="1 + 1", link="sum", address=""):
    for name in ["publishing", "book/_static"]:
        shutil.copytree(project.ROOT / name, folder / name)
    shutil.copy(project.ROOT / "requirements.txt", folder)
    settings = project.settings()
    settings["repository"]["url"] = address
    (folder / "_config.yml").write_text(yaml.safe_dump(settings))
    (folder / "_toc.yml").write_text("format: jb-book\nroot: start\nchapters:\n- file: chapter\n")
    (folder / "start.md").write_text(f"# Start\n\n[A cell](chapter.ipynb#cell-id={link})\n")
    write_chapter(folder / "chapter.ipynb", code)


def build(folder, **options):
    write_book(folder, **options)
    return make("pages", folder)


def built(folder, name):
    return BeautifulSoup((folder / f"_build/html/{name}.html").read_text("utf-8"), "html.parser")


def outside_links(page):
    return {link["href"] for link in page.select("a[href^=http]")}


def test_cell_links_work_and_the_address_drives_every_button(tmp_path):
    result = build(tmp_path, address=ADDRESS)
    assert result.returncode == 0, result.stdout
    chapter = built(tmp_path, "chapter")
    assert built(tmp_path, "start").select("article a[href='chapter.html#cell-id=sum']")
    assert chapter.select("article a[href='#cell-id=words']")
    assert "1 + 1" in chapter.find(id="cell-id=sum").find_next_sibling().text
    assert chapter.find(id="cell-id=words").find_next_sibling().text == "Some words."
    assert "Set-up" not in chapter.text
    assert outside_links(chapter) >= {
        ADDRESS,
        f"{ADDRESS}/blob/main/chapter.ipynb?plain=1",
        "https://colab.research.google.com/github/example/picked/blob/main/chapter.ipynb",
        "https://mybinder.org/v2/gh/example/picked/main?urlpath=lab/tree/chapter.ipynb",
    }


def test_a_build_reruns_a_notebook_only_when_its_code_or_the_package_changes(tmp_path):
    shutil.copytree(project.ROOT / "fairnb", tmp_path / "fairnb")
    (data := tmp_path / "fairnb" / "value.csv").write_text("first")
    assert "Running" in build(tmp_path, code="open('fairnb/value.csv').read()").stdout
    notebook = project.read(path := tmp_path / "chapter.ipynb")
    notebook.cells[-2].metadata.tags, notebook.cells[-1].source = ["hide-input"], "Other words."
    nbformat.write(notebook, path)
    assert "Running chapter" not in make("pages", tmp_path).stdout
    page = built(tmp_path, "chapter")
    assert "Other words." in page.text and "'first'" in page.select_one(".tag_hide-input").text
    assert outside_links(page) == set(), "with no address, there must be no button"
    data.write_text("second")
    make("pages", tmp_path)
    assert "'second'" in built(tmp_path, "chapter").text


def test_the_pdf_has_solutions_at_the_back_captions_by_their_outputs_and_no_folded_code(tmp_path):
    write_book(tmp_path, code="from fairnb.exercises import check as checker\ncheck = checker")
    fold = "<details>\n<summary>{}</summary>\n\n{}\n\n</details>".format
    code = '```python\nsolved = -0.4\ncheck("1.1", solved)\n```'
    notebook = project.read(path := tmp_path / "chapter.ipynb")
    notebook.cells[-2].metadata.tags = ["hide-input"]
    words = {"caption": "Found.", "slide_caption": "For a class."}
    notebook.cells += [
        new_code_cell("print('Shown.')", id="shown", metadata=words),
        new_markdown_cell("> **Try it.** Tried?\n\nAnswered."),
        new_markdown_cell("Continued, from [there](#cell-id=shown)."),
        new_markdown_cell("## Exercise 1.1 (check)\n\nAsked."),
        new_markdown_cell(fold("Solution", code), metadata={"tags": ["solution"]}),
        new_markdown_cell(fold("Discussion", "Discussed, as [above](#cell-id=words).")),
        new_markdown_cell("## Further reading"),
    ]
    nbformat.write(notebook, path)
    result = make("pages", tmp_path, "BUILD=$(BIN)/jupyter-book build . -W --builder latex")
    assert result.returncode == 0, result.stdout
    tex = (tmp_path / "_build/latex/who-gets-picked.tex").read_text("utf-8")
    order = ["Asked", "bookseesolution{1.1}", "Further", "booksolution{1.1}", "solved", "Discussed"]
    assert sorted(order, key=tex.index) == order
    assert "{chapter:cell-id=words}" in tex.partition("Discussed")[2]
    assert "checker" not in tex
    together = tex.partition(r"\begin{bookfigure}")[2].partition(r"\end{bookfigure}")[0]
    assert all(part in together for part in ["cell-id=shown", "Shown.", "Found."])
    assert tex.count("Found.") == 1 and r"\bookpage{chapter:cell-id=shown}" in tex
    assert tex.index("Answered.") < tex.index(r"\end{booknote}") < tex.index("Continued")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, "ZeroDivisionError"),
        ({"link": "gone"}, "local id not found in doc 'chapter': 'cell-id=gone'"),
    ],
)
def test_a_fault_fails_the_build(tmp_path, fault, message):
    result = build(tmp_path, **fault)
    assert result.returncode != 0
    assert message in result.stdout


def test_a_changed_number_in_the_package_fails_nbval(tmp_path):
    # A copy beside the notebook is the one that its kernel imports.
    ignored = shutil.ignore_patterns("__pycache__")
    for name in ["fairnb", "publishing"]:
        shutil.copytree(project.ROOT / name, tmp_path / name, ignore=ignored)
    (tmp_path / "tests/notebooks").mkdir(parents=True)
    shutil.copy(project.ROOT / "tests/notebooks/nbval.cfg", tmp_path / "tests/notebooks")
    path = tmp_path / "chapter.ipynb"
    write_chapter(path, "import fairnb\nfairnb.Model(f=0.2, d_color=-0.5, d_shape=1.5).bias(0.2)")
    notebook = project.read(path)
    notebook.cells.append(new_code_cell("'hidden by the semicolon';"))
    execute.run(notebook, tmp_path)
    nbformat.write(notebook, path)
    result = make("nbval", tmp_path, "NOTEBOOKS=chapter.ipynb")
    assert result.returncode == 0, result.stdout

    with (tmp_path / "fairnb/model.py").open("a") as module:
        module.write("\nexact = Model.bias\nModel.bias = lambda *given: exact(*given) + 0.001\n")
    result = make("nbval", tmp_path, "NOTEBOOKS=chapter.ipynb")
    assert result.returncode != 0
    assert "Cell outputs differ" in result.stdout


def test_the_name_of_a_tables_columns_stands_over_them_and_not_over_its_index():
    table = pd.crosstab(pd.Series(["a", "b"], name="color"), pd.Series([1, 2], name="rating"))
    rows = BeautifulSoup(tables.tidy(table.to_html()), "html.parser").select("thead tr")
    assert [[(cell.text, tables.span(cell, "colspan")) for cell in row(True)] for row in rows] == [
        [("", 1), ("rating", 2)],
        [("colour", 1), ("1", 1), ("2", 1)],
    ]


def set_address(monkeypatch, url):
    monkeypatch.setattr(project, "settings", lambda: {"repository": {"url": url, "branch": "main"}})


@pytest.mark.parametrize("on_colab", [True, False])
@pytest.mark.parametrize("address", [ADDRESS, ""])
def test_setup_cell_installs_only_on_colab_and_only_from_the_address(
    monkeypatch, on_colab, address
):
    if on_colab:
        monkeypatch.setitem(sys.modules, "google.colab", Mock())
    shell = Mock()
    set_address(monkeypatch, address)
    source = setup_cells.source()
    exec(TransformerManager().transform_cell(source), {"get_ipython": lambda: shell})
    install = call("pip", f'install --quiet "fairnb[data] @ git+{ADDRESS}@main"')
    assert shell.run_line_magic.call_args_list == ([install] if on_colab and address else [])


@pytest.mark.parametrize("address", [f"{ADDRESS}.git", f"{ADDRESS}/", "git@github.com:a/b", "a/b"])
def test_an_address_that_would_give_dead_buttons_is_refused(monkeypatch, address):
    set_address(monkeypatch, address)
    with pytest.raises(ValueError, match="https://github.com/OWNER/NAME"):
        setup_cells.source()
