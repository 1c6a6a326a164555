"""The chapters, run with the settings that they invite a reader to change."""

import os
import re
from pathlib import Path

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell

from fairnb import audit, datasets
from publishing import execute, project
from tests.notebooks.edits import edited

YOUR_DATA = project.ROOT / "notebooks" / "14_your_data.ipynb"
PICTURES = ["your-curves", "your-slider"]
OWN_DECISIONS = f"""
DECISIONS, DECISIONS_COUNTS = {str(project.ROOT / "tests" / "files" / "counts.csv")!r}, "people"
OUTCOME, ATTRIBUTES, JOB = "hired", ["sex"], None
"""


def run(folder, settings, *, tasks, skip=PICTURES, again=()):
    """Run some of the chapter's tasks, with lines added to some cells. Return their outputs."""
    notebook, task, cells = project.read(YOUR_DATA), 0, []
    for cell in notebook.cells:
        task += cell.source.startswith(("## Task", "## Exercises"))
        if task in [0, *tasks] and cell.id not in skip:
            cells.append(cell)
    notebook.cells = cells
    by_id = {cell.id: cell for cell in notebook.cells}
    for name, edit in settings.items():
        by_id[name].source = edit(by_id[name].source)
    # A reader who goes back and reruns cells carries on after an error.
    for number, (name, lines) in enumerate(again):
        cell = new_code_cell(f"{by_id[name].source}\n{lines}", id=f"again-{number}")
        cell.metadata.tags = ["raises-exception"]
        notebook.cells.append(cell)
    execute.run(notebook, folder)
    return {cell.id: text(cell) for cell in notebook.cells if cell.cell_type == "code"}


def text(cell):
    return "".join(o.get("text") or o.get("evalue") or o.data["text/plain"] for o in cell.outputs)


def adding(lines):
    return lambda source: f"{source}\n{lines}"


def follow_recipe(name, folder):
    """Paste the chapter's own settings for a real file at the end of its settings cell."""
    if not os.environ.get("FAIRNB_DATA"):
        pytest.skip("needs the publishers' files: set FAIRNB_DATA to the folder that has them")
    (folder / name).symlink_to(Path(os.environ["FAIRNB_DATA"], name).resolve())
    prose = "\n".join(cell.source for cell in project.read(YOUR_DATA).cells)
    (recipe,) = [code for code in re.findall(r"```python\n(.*?)```", prose, re.S) if name in code]
    return run(folder, {"settings": adding(recipe)}, tasks=[1], skip=["your-slider"])


def test_compas_goes_from_disk_to_a_report(tmp_path):
    outputs = follow_recipe("compas-scores-raw.csv", tmp_path)
    assert re.search(r"Other +5,539 +−44.1% +−52.2%", outputs["your-audit"])
    workbook = tmp_path / "reports" / "quota.xlsx"
    table = pd.read_excel(workbook, "Subgroups", header=None, engine="openpyxl")
    (row,) = table[table[0] == "Male, Other"].to_numpy()
    # The report gives chances, to a tenth of a percent.
    assert list(row[3:5]) == [round(0.2 * (1 + bias), 3) for bias in (-0.4413, -0.5217)]


def test_chicago_goes_from_disk_to_a_report_that_names_nobody(tmp_path):
    name = "chicago-employees-2020-01.csv"
    outputs = follow_recipe(name, tmp_path)
    staff = pd.read_csv(tmp_path / name)
    assert f"dropped: {staff['Hourly Rate'].isna().sum():,}" in outputs["your-audit"]
    page = (tmp_path / "reports" / "quota.html").read_text("utf-8")
    assert f"There are about {5 * round(staff['Hourly Rate'].count() / 5):,} people" in page
    shown = page + "".join(outputs.values())
    assert not [person for person in staff["Name"] if person in shown]


def test_counts_and_weights_reach_both_routes(tmp_path):
    survey = datasets.load("nls").assign(weight=lambda rows: 1 + 2 * (rows["family"] == "low SES"))
    survey.to_csv(tmp_path / "survey.csv", index=False)
    scores = "FILE, COUNTS, SURVEY_WEIGHTS = 'survey.csv', 'count', 'weight'"
    settings = {"settings": adding(scores), "outcome-settings": adding(OWN_DECISIONS)}
    outputs = run(tmp_path, settings, tasks=[1, 2])
    options = {"k": 0.2, "counts": "count", "survey_weights": "weight"}
    assert outputs["your-audit"] == repr(audit(survey, "score", "place", "family", **options))
    assert "50 of 200 people were selected" in outputs["your-outcomes"]
    assert "ratio 0.250" in outputs["your-outcomes"]
    assert re.search(r"women +40 +10 +8 +0.33 +1.00", outputs["stages"])
    assert {file.stem for file in (tmp_path / "reports").iterdir()} == {"quota", "decisions"}


def test_the_example_never_passes_for_the_readers_data_or_replaces_their_report(tmp_path):
    lines = ["score,place,family", *(f"{i},{'ab'[i % 2]},{'cde'[i % 3]}" for i in range(90))]
    (tmp_path / "mine.csv").write_text("\n".join([*lines[:9], "no show,a,c", *lines[9:]]))
    mine = "FILE, TITLE = 'mine.csv', 'Mine'"
    mended = f"{mine}\nMERGE, MISSING = {{'score': {{'no show': None}}}}, 'drop'"
    route = [(name, "") for name in ["read", "your-audit", "your-report"]]
    decisions = [("your-outcomes", ""), ("outcome-report", "")]
    steps = [
        *[("settings", mine), *route],  # the audit fails, after a run on the example
        *[("settings", mended), *route],
        *[("outcome-settings", OWN_DECISIONS), *decisions],
        *[("settings", "TITLE = 'Mine'"), *route],  # back to the examples
        *[("outcome-settings", ""), *decisions],
    ]
    outputs = run(tmp_path, {}, tasks=[1, 2], again=steps)
    assert "merge={'score': {'no show': None}}" in outputs["again-2"]
    assert "run the audit's cell first" in outputs["again-3"]
    pages = {file.stem: file.read_text("utf-8") for file in (tmp_path / "reports").glob("*.html")}
    assert "<h1>Mine" in pages["quota"] and "There are 90 people" in pages["quota"]
    assert "counts.csv" in pages["decisions"]
    for name in "example-quota", "example-decisions":
        assert "<h1>An example, not your data" in pages[name]


def test_a_list_names_the_readers_candidates_as_typed_and_the_report_does_not(tmp_path):
    rows = [f"{i:03}{'=x' * (i == 89)},{i},{'ab'[i < 45]},{'cde'[i % 3]}" for i in range(91)]
    (tmp_path / "mine.csv").write_text("\n".join(["Code,score,place,family", *rows]))
    mine = "FILE, ID, RULE, SEED = 'mine.csv', 'code', 'floor', 7"
    harm = [("settings", f"{mine}\nSELECTION_IS_A_HARM = True")]
    harm += [(name, "") for name in ["read", "your-audit", "your-remedies", "your-list"]]
    outputs = run(tmp_path, {"settings": adding(mine)}, tasks=[1], again=harm)
    workbook = tmp_path / "lists" / "quota-confidential.xlsx"
    names = pd.read_excel(workbook, "Selected", dtype=object, engine="openpyxl").iloc[:, 0]
    assert len(names) == 18 and list(names[:2]) == ["090", "089=x"] and "044" in set(names)
    assert "089=x" not in (tmp_path / "reports" / "quota.html").read_text("utf-8")
    assert "089=x" not in "".join(outputs.values())
    assert outputs["again-4"].startswith("Being selected is a harm")


FILES = project.ROOT / "tests" / "files"
JOB_3 = [(name, "") for name in ["list-read", "list-rank", "list-seats", "list-files"]]


def test_job_2_takes_applicants_and_hires_and_stops_at_a_copy(tmp_path):
    tally = f"DECISIONS, OUTCOME, JOB = {str(FILES / 'applicants-hires.csv')!r}, 'hires', None"
    twice = f"DECISIONS, OUTCOME, JOB = {str(FILES / 'pasted-twice.csv')!r}, 'status', None"
    settings = [tally, f"{tally}\nAPPLICANTS = 'applicants'", f"{twice}\nSELECTED = 'Hired'"]
    steps = [step for x in settings for step in [("outcome-settings", x), ("your-outcomes", "")]]
    outputs = run(tmp_path, {}, tasks=[2], again=steps)
    assert "applicants='applicants'" in outputs["again-1"]
    assert "18 of 500 people" in outputs["again-3"] and "ratio 0.250" in outputs["again-3"]
    assert "100 people are in the file twice" in outputs["again-5"]


def test_job_3_goes_from_a_merit_list_to_names(tmp_path):
    lines = ["Roll,Total,Born,Caste", "007,80,2/3/1999,OPEN", "008,80,10/1/1998,OPEN"]
    lines += ["009,90,1/1/2000,SC", "010,AB,1/1/2000,SC", "011,60,,SC"]
    (tmp_path / "merit.csv").write_text("\n".join(lines))
    mine = """
LIST_ID, CATEGORY, RANK_BY = "roll", "caste", {"total": "highest", "born": "lowest"}
ALL_SEATS, RESERVED, GUARANTEE, GUARANTEED = 3, {"SC": 1}, None, None
LIST_MERGE, LIST_MISSING, CANDIDATES = {"total": {"AB": None}}, "drop", "merit.csv"
DATES = {"born": "%d/%m/%Y"}
"""
    blank = "LIST_MERGE['born'] = {'10/1/1998': None}"
    slips = ["DATES = {}", 'RESERVED["OPEN"] = 2', "LIST_MERGE = {}", blank, ""]
    steps = [step for slip in slips for step in [("list-settings", mine + slip), *JOB_3]]
    outputs = run(tmp_path, {}, tasks=[3], again=steps)
    assert "'born' has '2/3/1999'. If it is a date" in outputs["again-2"]
    assert "leave them out of reserved" in outputs["again-8"]
    assert "'total' has 'AB'" in outputs["again-12"]
    assert "Fill in 'born' for ['008']" in outputs["again-17"]
    saved = {file.name for file in (tmp_path / "lists").glob("seats*.xlsx")}
    assert saved == {"seats-confidential.xlsx"}
    book = pd.read_excel(tmp_path / "lists" / saved.pop(), None, dtype=object, engine="openpyxl")
    seats = dict(book["Selected"][["“roll”", "Seat"]].to_numpy())
    assert seats == {"009": "open", "008": "open", "011": "SC"}
    assert book["Left out"]["“roll”"].tolist() == ["010"]
    assert "rank by highest total, then lowest born" in book["Summary"].to_csv()


def test_a_file_with_the_examples_headings_does_not_inherit_its_guarantee(tmp_path):
    rows = [f"{n},{'MF'[n > 5]},{['GEN', 'SC', 'ST'][n % 3]},{99 - n}" for n in range(9)]
    (file := tmp_path / "mine.csv").write_text(
        "\n".join(["application,gender,category,marks", *rows])
    )
    edit = {"list-settings": lambda code: code.replace("= TEN", f"= {file.name!r}")}
    run(tmp_path, edit, tasks=[3])
    book = tmp_path / "lists" / "seats-confidential.xlsx"
    assert pd.read_excel(book, "Selected", engine="openpyxl").iloc[:, 0].tolist() == [0, 1, 2, 4, 5]


@pytest.mark.parametrize(
    ("values", "form"),
    [
        (["03/04/67", "02/04/85", "01/01/05"], "%d/%m/%y"),
        (["1967-04-03", "1985-04-02", "2005-01-01"], "%d/%m/%Y"),  # as Excel's dates are read
        (["03/2019", "12/2020", "05/2021"], "%m/%Y"),
        ([3052000, 14052000, 1062000], "%d%m%Y"),
        (["202600000000000009", "202600000000000011", "202600000000000012"], None),
        (["APP-2026-9", "APP-2026-010", "APP-2026-100"], None),
        ([-3.5, -2, -1], None),
        (["2026/UG/9", "2026/UG/010", "2026/UG/100"], None),
    ],
)
def test_a_tie_break_sorts_as_a_clerk_would(values, form):
    keys = sortable([*values, None], form, "x")
    assert keys[0] < keys[1] < keys[2] and pd.isna(keys[3])


def sortable(values, form, name):
    cells = project.read(YOUR_DATA).cells
    names = {"pd": pd, "re": re, "DATES": {name: form} if form else {}}
    exec(next(cell.source for cell in cells if cell.id == "sortable"), names)
    return names["sortable"](pd.Series(values, name=name))


@pytest.mark.parametrize(
    ("values", "form", "cause"),
    [
        (["01012001", "25121995"], None, "form of the dates in 'D.O.B.'"),
        (["03/11/2000", "25/02/2000"], "%d/%M/%Y", "needs a month"),
        (["03/11/2000"], "dd/mm/yyyy", "needs a month"),
        (["2000-05-03", "25/12/1999"], "%d/%m/%Y", "mixes Excel's dates with text"),
        (["03/11/2000", "31/02/2000"], "%d/%m/%Y", "has '31/02/2000'"),
    ],
)
def test_dates_that_would_sort_wrongly_are_refused(values, form, cause):
    with pytest.raises(ValueError, match=cause):
        sortable(values, form, "D.O.B.")


def test_dates_with_no_stops_are_known_under_any_heading():
    with pytest.raises(ValueError, match="form of the dates in 'Applied On'"):
        sortable([1052001, 15031999], None, "Applied On")
    assert sortable([20260001, 10012026], None, "Number").tolist() == [20260001, 10012026]


def test_a_guarantee_is_not_lost_to_a_second_spelling(tmp_path):
    rows = ["application,gender,category,marks", "1,M,GEN,95", "2,Female,GEN,90", "3,F,GEN,60"]
    (tmp_path / "mine.csv").write_text("\n".join(rows))
    mine = "CANDIDATES, ALL_SEATS, RESERVED = 'mine.csv', 1, {}\n"
    merge = "LIST_MERGE = {'gender': {'Female': 'F'}}"
    steps = [step for more in ["", merge] for step in [("list-settings", mine + more), *JOB_3]]
    outputs = run(tmp_path, {}, tasks=[3], again=steps)
    assert "Join 'Female' to 'F'" in outputs["again-1"]
    book = tmp_path / "lists" / "seats-confidential.xlsx"
    assert pd.read_excel(book, "Selected", engine="openpyxl").iloc[:, 0].tolist() == [2]


def test_marks_with_leading_zeros_are_scores(tmp_path):
    rows = "Metro,low,08\nRural,high,15\nMetro,high,12\nRural,low,09\n" * 10
    (file := tmp_path / "marks.csv").write_text(f"place,family,score\n{rows}")
    data = edited(14, {'example_file("nls")': repr(str(file))}, until="read").names["data"]
    assert data["score"].head(4).tolist() == [8, 15, 12, 9]
