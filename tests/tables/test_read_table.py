import datetime
import os
import random
from decimal import Decimal
from pathlib import Path

import ipywidgets
import pandas as pd
import pytest
import python_calamine
from pandas.testing import assert_frame_equal

from fairnb import audit
from fairnb.tables import _content, read_table
from tests.tables.files import (
    CLEAN,
    COLUMNS,
    PEOPLE,
    dollars,
    german,
    read,
    rezipped,
    text,
    values,
    workbook,
    zipped,
)

FORMS = {
    "clean": text(),
    "byte-order mark": text().encode("utf-8-sig"),
    "CRLF": text(ending="\r\n"),
    "CR": text(ending="\r"),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "UTF-16": ("\ufeff" + text(separator="\t", ending="\r\n")).encode("utf-16-le"),
    "decimal commas": text(separator=";", number=german),
    "quoted decimal commas": text(number=german),
    "separator hint": "sep=;\n" + text(separator=";"),
    "title": "Applicants, spring round\n\n" + text(),
    "padded title": "Applicants;;\nExported;2024-05-01;\n;;\n" + text(separator=";"),
    "empty rows": text([[], COLUMNS, [], *PEOPLE[:3], ["", " ", ""], *PEOPLE[3:], [], []]),
    "empty columns": text([["", *row, ""] for row in [COLUMNS, *PEOPLE]]),
    "separator ends each row": text([COLUMNS, *([*row, ""] for row in PEOPLE)]),
    "spaces after commas": text().replace(",", ", "),
    "headers": text([[" GENDER", "Region\xa0", "Pay "], *PEOPLE]),
    "column order": text([row[::-1] for row in [COLUMNS, *PEOPLE]]),
    "currency": text(number=dollars),
    "spellings": text().replace("Female,None", "female ,None").replace("Male,NA", " Male,NA"),
    "decomposed accent": text().replace("ü", "u\u0308", 1),
    "footnotes": text() + "\nSource: payroll, May\n* provisional\n",
    "padded footnote": text() + "Note: figures exclude the agency staff,,\n",
    "units": text([COLUMNS, ["", "-", "(USD)"], *PEOPLE]),
    "a dash for no unit": text([COLUMNS, ["", "", "-"], *PEOPLE]),
    "full stop": text().replace("Female,None", "Female.,None"),
    "wide characters": text().replace("Male,NA,9", "\uff2dale,NA,\uff19"),
    "header repeated": text([COLUMNS, *PEOPLE[:3], COLUMNS, *PEOPLE[3:]]),
    "Excel": workbook(Data=[COLUMNS, *PEOPLE]),
    "Excel with cover and title": workbook(
        About=[["Read me"], ["Made in May"]], Data=[["Applicants"], [], COLUMNS, *PEOPLE], Spare=[]
    ),
    "Excel numbers as text": workbook(Data=[COLUMNS, ["Female", "NA", "$1,209.50"], *PEOPLE[1:]]),
    "Excel with a wrong size": rezipped(
        workbook(Data=[COLUMNS, *PEOPLE]),
        "xl/worksheets/sheet1.xml",
        lambda xml: xml.replace(b"A1:C8", b"A1:B3"),
    ),
    "Parquet": CLEAN.to_parquet(),
    "Parquet with an index": CLEAN.set_index("gender").to_parquet(),
    "Parquet categories": CLEAN.astype({"region": "category"}).to_parquet(),
    "Parquet decimals": CLEAN.assign(pay=CLEAN["pay"].map(Decimal)).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table_and_audit(form):
    table = read(FORMS[form])
    assert_frame_equal(table, CLEAN)
    found, expected = (audit(t, "pay", "gender", "region", seats=3).table for t in (table, CLEAN))
    assert_frame_equal(found, expected)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_without_naming_columns(form):
    table = read(FORMS[form], None).rename(columns=str.lower)
    assert_frame_equal(table, CLEAN, check_like=True)


def test_a_path_a_widget_and_its_items_are_all_sources(tmp_path):
    path = tmp_path / "pool.txt"
    path.write_bytes(content := text().encode())
    widget = ipywidgets.FileUpload()
    with pytest.raises(ValueError, match="holds 0 files"):
        read_table(widget)
    about = {"name": "pool.csv", "type": "", "size": len(content)}
    item = about | {"content": memoryview(content)}
    if ipywidgets.__version__.startswith("7."):
        widget.set_state({"metadata": [about], "data": [memoryview(content)], "_counter": 1})
        first = widget.value["pool.csv"]
    else:
        widget.value = [item | {"last_modified": datetime.datetime.now(datetime.UTC)}]
        first = widget.value[0]
    for source in (path, str(path), widget, widget.value, first):
        assert_frame_equal(read_table(source), CLEAN)
        assert read_table(source).attrs["source"] in ("pool.txt", "pool.csv")
    assert read_table(item | {"name": "C:\\Private\\a.csv"}).attrs["source"] == "a.csv"
    assert "source" not in read(text()).attrs
    with pytest.raises(FileNotFoundError, match="no file at"):
        read_table(tmp_path)


def test_changes_are_printed_and_kept_and_a_clean_file_has_none(capsys):
    assert read(text()).attrs["notes"] == []
    assert capsys.readouterr().out == "Read 7 rows.\n"
    table = read("Title\ng,x\nfemale,1\nFemale,2\n\nFemale,3\nfemale ,4\nFemale,5\n", ["g"])
    assert table["g"].tolist() == ["Female"] * 5
    printed = capsys.readouterr().out
    assert printed.splitlines() == [*map(str, table.attrs["notes"]), "Read 5 rows."]
    for fact in ("row 1", "row 5", "'female' (1) into 'Female'", "'female ' (1) into 'Female'"):
        assert fact in printed


def test_a_tie_between_spellings_does_not_depend_on_row_order():
    assert values("ab", "AB") == values("AB", "ab") == ["AB", "AB"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-$5.50", "$-6", "($7.25)", "$ (8)", "\u22129", "$3.00-"], [-5.5, -6, -7.25, -8, -9, -3]),
        (["1 209,50 €", "-3,5 €"], [1209.5, -3.5]),
        (["1\u202f209", "1'209", "1,20,900.5"], [1209, 1209, 120900.5]),
        (["1,209", "1,209,000"], [1209, 1209000]),
        (["1,209", "0,5"], [1.209, 0.5]),
        (["0,209", "1,209"], [0.209, 1.209]),
        (["1.209", "3.125"], [1.209, 3.125]),
        (["85%", "7.5 %", "-50%"], [0.85, 0.075, -0.5]),
        (["1e3", "+2", ".5", "inf"], [1000, 2, 0.5, float("inf")]),
        (["9", "10", "", "NA", "None", "-", "#DIV/0!"], [9, 10, *[None] * 5]),
        (["NA", "None", "null", "", " ", "#N/A"], ["NA", "None", "null", None, None, None]),
        (["01", "1", "2"], ["01", "1", "2"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["1", "2", "3+"], ["1", "2", "3+"]),
        (["$5-$10", "=1+1", "<script>"], ["$5-$10", "=1+1", "<script>"]),
        (["TRUE", "false", ""], [True, False, None]),
        (["TRUE", "FALSE", "NA"], [True, False, None]),
        (["$52,000", "$950", "($1,200)"], [52000, 950, -1200]),
        (["52,000 €", "950 €"], [52000, 950]),
        (["1:23.4", "58.9", "1:02,5", "NA"], [83.4, 58.9, 62.5, None]),
        (["01:02:03", "59:30", "100:00:00"], [3723, 3570, 360000]),
        (["5.", "1E3", "-Infinity", "1e999"], [5, 1000, -float("inf"), float("inf")]),
        (['5" tall', "two\nlines"], ['5" tall', "two lines"]),
    ],
)
def test_cells(cells, expected):
    assert values(*cells) == expected


def test_as_text_keeps_cells_as_typed(capsys):
    assert values("1.1", "1.10") == [1.1, 1.1]
    assert "as_text=" in capsys.readouterr().out
    assert values("1.1", "1.10", "None", "", as_text=["X"]) == ["1.1", "1.10", "None", None]
    assert values("a", "A", as_text=["x"]) == ["a", "A"]


@pytest.mark.parametrize("gap", ["NA", "None", "#DIV/0!", None])
def test_a_gap_among_scores_leads_to_the_missing_option(gap):
    rows = [COLUMNS, *PEOPLE, ["Male", "NA", gap]]
    for content in (text(rows), workbook(Data=rows)):
        table = read(content)
        with pytest.raises(ValueError, match="'pay' has 1 missing.*missing='drop'"):
            audit(table, "pay", "gender", "region", k=0.5)
        assert audit(table, "pay", "gender", "region", k=0.5, missing="drop").missing_rows == 1


def test_a_word_among_scores_is_named_and_never_dropped(capsys):
    assert values("9", "10", "absent") == ["9", "10", "absent"]
    assert "'absent'" in capsys.readouterr().out


def test_excel_codes_truth_values_and_numbers_stay_apart():
    table = read(workbook(Data=[["a", "b"], ["01", True], [1, False], [1.0, True]]), None)
    assert table.to_dict("list") == {"a": ["01", "1", "1"], "b": [True, False, True]}


@pytest.mark.parametrize(("cell", "separator"), [("1,209", ","), ("1,209", ";"), ("1.209", ";")])
def test_an_ambiguous_number_asks_for_the_decimal_mark(cell, separator):
    with pytest.raises(ValueError, match=f"'x'.*'{cell}'.*decimal="):
        values(cell, "950", separator=separator)
    for mark in ".,":
        expected = 1.209 if mark in cell else 1209
        assert values(cell, "950", separator=separator, decimal=mark) == [expected, 950]


def test_an_ambiguous_column_matters_only_when_it_is_needed():
    content = 'a,b\nx,"1,209"\ny,5\n'
    assert read(content, ["a"])["a"].tolist() == ["x", "y"]
    preview = read(content, None)
    assert preview["b"].tolist() == ["1,209", "5"]
    assert "decimal=" in str(preview.attrs["notes"][0])


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["1.5", "2,5"], {}, "both decimal points"),
        (["1,5"], {"decimal": "."}, "do not fit decimal='.'"),
        (["$5", "€6"], {}, "mixes"),
        (["1:02:03", "45"], {}, "mixes times"),
        (["1,209 €"], {"separator": ";"}, "could divide thousands"),
        (["85%", "90"], {}, "mixes % and plain numbers"),
    ],
)
def test_numbers_that_disagree_are_refused(cells, options, message):
    with pytest.raises(ValueError, match=message):
        values(*cells, **options)


@pytest.mark.parametrize(
    "row",
    [
        ["Total", "", 15689.0],
        ["", "GRAND TOTAL:", 1.0],
        ["Female total", "", 1.0],
        ["Female", "Total", 390.0],
        ["Female", "Average", 3680.06],
        ["Female", "Mittelwert", 3680.06],
        ["Average", "", 2241.29],
        ["Gesamt", "", 15689.0],
        ["", "", 15689.0],
    ],
)
def test_a_total_row_asks_what_to_do(row):
    rows = [COLUMNS, *PEOPLE, row]
    for content in (text(rows), workbook(Data=rows)):
        with pytest.raises(ValueError, match='row 9.*totals="drop"'):
            read(content)
        assert_frame_equal(read(content, totals="drop"), CLEAN)
        assert len(read(content, totals="keep")) == 8


def test_a_total_is_seen_midway_and_in_a_column_that_was_not_asked_for():
    content = "name,x\nAda,1\nSubtotal,1\nBo,2\n"
    assert read(content, ["x"], totals="drop")["x"].tolist() == [1, 2]


def test_people_are_not_taken_for_totals_or_footnotes():
    assert len(read("job,x\nTotal rewards lead,1\nAverage,2\nAverage,3\n", None)) == 3
    assert len(read(text() + "Male,,\n")) == 8
    assert len(read(text() + "\nMale,,\n")) == 8
    assert len(read("g,x\nPrefer not to say,1\nMale,2\nPrefer not to say,\n", None)) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text() + "Male,NA,1,209\n", r"more cells.*row 9.*skip_rows=\[9\]"),
        (text() + "Male,12\n", "fewer cells.*row 9.*pad=True"),
        (text().replace("Male,NA", '"Male,NA'), "Row 5 has a stray quotation mark"),
        (text().replace("Male,None", '"Male,None').replace("Male,NA", 'Male",NA'), "Row 3.*stray"),
        ('gender,region,pay\na,b,"1\nc,d,2"\n', "Row 2 has a stray quotation mark"),
        ("gender,region,pay,PAY\na,b,1,2\n", "2 columns are called 'pay'"),
        ("sex,region,pay\na,b,1\n", r"No row has all.*\['sex', 'region', 'pay'\]"),
        ("gender,region,pay\n", "no rows under the header"),
        ("", "is empty"),
        (text().encode("cp1252"), "not utf-8 text.*encoding="),
        (text().replace("ü", "u").encode("utf-16-le"), "not utf-8 text.*encoding="),
        (workbook(Data=[COLUMNS, *PEOPLE])[:900], "cannot be read as an Excel workbook"),
        (CLEAN.to_parquet()[:200], "cannot be read as a Parquet file"),
        (CLEAN.rename(columns={"pay": "x"}).to_parquet(), r"No row has all.*'x'\]"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), r"\.xls.*CSV, TSV, Excel"),
        (zipped("word/document.xml"), r"\.docx.*CSV, TSV, Excel"),
        (b"%PDF-1.7\n%\xe2\xe3", "CSV, TSV, Excel"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_broken_file_is_refused_by_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_each_option_settles_its_case():
    assert_frame_equal(read(text().encode("cp1252"), encoding="cp1252"), CLEAN)
    assert_frame_equal(read(text().encode("utf-16"), encoding="cp1252"), CLEAN)
    assert_frame_equal(read(text() + "Male,NA,1,209\n", skip_rows=[9]), CLEAN)
    assert_frame_equal(read(text(separator=":"), separator=":"), CLEAN)
    assert_frame_equal(read("a,b,c\n" + text(), None, header_row=2), CLEAN)
    assert read(text() + "Male,NA\n", pad=True)["pay"].isna().tolist() == [False] * 7 + [True]
    assert list(read("a,x,X\np,1,2\n", None)) == ["a", "x", "X (2)"]


def test_several_sheets_that_fit_ask_for_one():
    content = workbook(Old=[COLUMNS, *PEOPLE[:2]], New=[COLUMNS, *PEOPLE])
    with pytest.raises(ValueError, match="2 sheets fit.*sheet=.*'New'"):
        read(content)
    with pytest.raises(ValueError, match=r"no sheet 'Nwe'.*\['Old', 'New'\]"):
        read(content, sheet="Nwe")
    assert_frame_equal(read(content, sheet="new"), CLEAN)


def test_a_large_file_is_refused_unread(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    path.touch()
    os.truncate(path, _content.MAX_BYTES + 1)
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(ValueError, match="limit is 200,000,000 bytes"):
        read_table(path)


def test_a_small_workbook_that_expands_is_refused_unopened(monkeypatch):
    content = rezipped(FORMS["Excel"], "xl/worksheets/sheet1.xml", lambda xml: xml + b" " * 10**7)
    assert len(content) < 20_000
    monkeypatch.setattr(_content, "MAX_UNPACKED_BYTES", 10**6)
    monkeypatch.delattr(python_calamine, "load_workbook")
    with pytest.raises(ValueError, match="bytes unpacked"):
        read(content)


def test_a_small_parquet_file_that_expands_is_refused():
    content = pd.DataFrame({"a": pd.Categorical.from_codes([0] * 20_000, ["x" * 100_000])})
    with pytest.raises(ValueError, match="bytes unpacked"):
        read(content.to_parquet(), None)


def test_a_file_of_nothing_but_a_total_is_refused():
    with pytest.raises(ValueError, match="look like a total"):
        read("a,b\nTotal,5\n", None, totals="drop")


@pytest.mark.parametrize("form", ["clean", "Excel", "Parquet"])
def test_too_many_cells_are_refused(form, monkeypatch):
    monkeypatch.setattr(_content, "MAX_CELLS", 20)
    with pytest.raises(ValueError, match="limit is 20 cells"):
        read(FORMS[form])


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_survive_any_dialect(seed):
    rng = random.Random(seed)
    labels = ["NA", "a, b", "c; d", 'say "hi"', "=1+1", "Ünal", "x|y", "$5-$10"]
    rows = [
        [rng.choice(labels), rng.choice(labels), round(rng.uniform(-1e5, 1e5), 2)]
        for _ in range(rng.randint(1, 40))
    ]
    written = text(
        [*rng.choice([[], [["A title"], []]]), COLUMNS, *rows],
        separator=rng.choice(",;\t"),
        number=rng.choice([str, german, dollars]),
        ending=rng.choice(["\n", "\r\n"]),
    )
    table = read(written.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    assert table.to_numpy().tolist() == rows


@pytest.mark.skipif("FAIRNB_DATA" not in os.environ, reason="needs the original files")
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("chicago-employees-2020-01.csv", ["Hourly Rate", "Full or Part-Time", "Department"]),
        ("chicago-employees-2026-06.csv", ["Hourly Rate", "Full or Part-Time", "Department"]),
        ("compas-scores-raw.csv", ["RawScore", "Sex_Code_Text", "Ethnic_Code_Text", "ScoreText"]),
    ],
)
def test_real_files_agree_with_pandas(name, columns):
    path = Path(os.environ["FAIRNB_DATA"]) / name
    expected = pd.read_csv(path, keep_default_na=False, na_values=[""])[columns]
    assert_frame_equal(read_table(path, columns), expected)


def test_a_first_row_of_data_does_not_become_the_header_unremarked():
    with pytest.raises(ValueError, match="Row 1 looks like a person.*header_row="):
        read(text(PEOPLE), None)
    assert "no header" in str(read("Ada,1\nBo,2\n", None).attrs["notes"][0])


def test_merging_a_column_of_names_prints_none_of_them(capsys):
    assert len(set(values(*(f"Name{i}" for i in range(200)), "NAME7"))) == 200
    assert "name7" not in capsys.readouterr().out.lower()


def test_parquet_columns_of_other_kinds_are_read_or_passed_over():
    extra = CLEAN.assign(tags=[[1, 2]] * 7, day=pd.Timestamp("2024-05-01"), ok=[True] * 6 + [None])
    assert_frame_equal(read(extra.to_parquet()), CLEAN)
    assert read(extra.to_parquet(), None)["ok"].tolist()[-2:] == [True, pd.NA]


def test_initials_are_one_label_with_or_without_their_stops():
    assert values("SC", "S. C.", "s.c", "SC", "ST", "j.smith", "jsmith") == [
        *["SC"] * 4,
        *["ST", "j.smith", "jsmith"],
    ]
