"""What only a workbook can hold."""

import io
from zipfile import ZipFile

import pytest
from pandas.testing import assert_frame_equal

from tests.tables.files import CLEAN, COLUMNS, PEOPLE, read, rezipped, workbook

SHEET = "xl/worksheets/sheet1.xml"


def merged(rows, **ranges):
    def merge(book, sheet):
        for cells, value in ranges.items():
            sheet.merge_range(cells.replace("_", ":"), value)

    return workbook(merge, Data=rows)


def formulas(*results, column="D"):
    def write(book, sheet):
        sheet.write(f"{column}1", "pay" if column == "C" else "bonus")
        for row, result in enumerate(results, start=2):
            sheet.write_formula(f"{column}{row}", "=1+1", None, result)

    return workbook(write, Data=[COLUMNS, *PEOPLE])


@pytest.mark.parametrize("columns", [["job", "a", "b"], None])
def test_merged_cells_are_filled_down_across_and_in_blocks(columns):
    rows = [[], ["job", "a", "b"], *([None, f"a{i}", f"b{i}"] for i in range(5))]
    ranges = {"A3_A5": "Clerk", "A6_A7": "Driver", "B4_C4": "ill", "B6_C7": "away"}
    table = read(merged(rows, A1_C1="Spring round", A8_C8="Strictly private", **ranges), columns)
    assert table.to_dict("list") == {
        "job": ["Clerk"] * 3 + ["Driver"] * 2,
        "a": ["a0", "ill", "a2", "away", "away"],
        "b": ["b0", "ill", "b2", "away", "away"],
    }


def test_a_person_merged_over_several_interviews_is_not_several_people():
    rows = [["sex", "hired", "panel"], ["", "", "Ann"], ["", "", "Bo"], ["M", "no", "Ann"]]
    spans = {"A2_A3": "F", "B2_B3": "yes"}
    with pytest.raises(ValueError, match="merged with the row above, in row 3.*delete the col"):
        read(merged(rows, **spans), ["sex", "hired"])
    table = read(merged([row[:2] for row in rows], **spans), ["sex", "hired"])
    assert table.to_numpy().tolist() == [["F", "yes"], ["M", "no"]]


def test_a_person_on_two_merged_rows_is_one_person():
    content = merged([["a", "b"], [], [], ["M", 2]], A2_A3="F", B2_B3=1)
    assert read(content, None).to_numpy().tolist() == [["F", 1], ["M", 2]]


@pytest.mark.parametrize("columns", [COLUMNS, None])
def test_a_header_of_two_merged_tiers(columns):
    rows = [[], [None, "region", "pay"], *PEOPLE]
    assert_frame_equal(read(merged(rows, A1_A2="gender", B1_C1="Details"), columns), CLEAN)


def test_an_escaped_line_break_makes_no_second_group():
    content = workbook(Data=[COLUMNS, ["Female\r", *PEOPLE[0][1:]], *PEOPLE[1:]])
    assert b"Female_x000D_" in ZipFile(io.BytesIO(content)).read("xl/sharedStrings.xml")
    assert_frame_equal(read(content), CLEAN)


def strict(xml):
    for old, new in [
        (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
        (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
    ]:
        xml = xml.replace(b"schemas.openxmlformats.org/" + old, b"purl.oclc.org/ooxml/" + new)
    return xml


def test_strict_open_xml():
    assert_frame_equal(read(rezipped(workbook(Data=[COLUMNS, *PEOPLE]), "", strict)), CLEAN)


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml,
        strict,
        lambda xml: xml.replace(b"</f><v>0</v>", b"</f>").replace(b'fullCalcOnLoad="1"', b""),
        lambda xml: xml.replace(b"</f><v>0</v>", b"</f><v/>"),
    ],
    ids=["stored zero", "strict", "no result", "empty result"],
)
def test_formulas_never_calculated_matter_only_in_a_column_asked_for(change):
    content = rezipped(formulas(*[0] * 10), "", change)
    for columns in (["gender", "bonus"], None):
        with pytest.raises(ValueError, match="'bonus' has formulas that were never.*rows 2, 3"):
            read(content, columns)
    # The formulas run on for three rows below the last person.
    assert_frame_equal(read(content), CLEAN)


def test_an_empty_template_holds_nobody():
    with pytest.raises(ValueError, match="no rows"):
        read(workbook(Data=[["a", "b"], [None, "=1+1"]]), ["a"])


def test_calculated_formulas_are_read_even_if_zero():
    assert read(formulas(0, 1, 2, 3, 4, 5, 60, column="C"))["pay"].tolist() == [*range(6), 60]
    saved = rezipped(formulas(*[0] * 7, column="C"), "", lambda x: x.replace(b"fullCalc", b"x"))
    assert read(saved)["pay"].tolist() == [0] * 7
    empty = rezipped(formulas(1, "x"), SHEET, lambda xml: xml.replace(b"<v>x</v>", b"<v></v>"))
    assert read(empty, ["bonus"])["bonus"].count() == 1


@pytest.mark.parametrize(
    ("days", "style", "expected"),
    [
        (46082, "dd/mm/yyyy", "2026-03-01"),
        (46082, "yyyy-mm-dd hh:mm", "2026-03-01"),
        (46082.5, "yyyy-mm-dd hh:mm", "2026-03-01 12:00:00"),
        (83.4 / 86400, "mm:ss.0", 83.4),
        (3723 / 86400, "hh:mm:ss", 3723),
        (1.5, "[h]:mm:ss", 129600),
    ],
)
def test_dates_are_labels_and_times_are_seconds(days, style, expected):
    def write(book, sheet):
        sheet.write("B2", days, book.add_format({"num_format": style}))

    assert read(workbook(write, Data=[["id", "x"], ["p"]]), None)["x"].tolist() == [expected]


def test_hidden_and_filtered_rows_are_read():
    def hide(book, sheet):
        sheet.autofilter("A1:C8")
        sheet.filter_column("A", "x == Female")
        for row in (2, 4, 6):
            sheet.set_row(row, options={"hidden": True})

    assert_frame_equal(read(workbook(hide, Data=[COLUMNS, *PEOPLE])), CLEAN)


@pytest.mark.parametrize("cell", ["H1048576", "AE1048576", "XFD1048576"])
def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_laid_out(cell, monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook.get_sheet_by_name", None, raising=False)
    with pytest.raises(ValueError, match=f"as far out as {cell}"):
        read(workbook(lambda _, sheet: sheet.write(cell, " "), Data=[COLUMNS, *PEOPLE]))


def test_formatting_far_away_is_harmless():
    def paint(book, sheet):
        sheet.write_blank("AE1048576", None, book.add_format({"bold": True}))

    assert_frame_equal(read(workbook(paint, Data=[COLUMNS, *PEOPLE])), CLEAN)


@pytest.mark.parametrize("form", [9, "0.00%", "0.0 %", "0.0%_)"])
def test_cells_shown_as_percentages_are_shares_unless_plain_marks_are_among_them(form):
    def sheet(*plain):
        def write(book, sheet):
            sheet.write_column("B2", [0.92, 0.12345], book.add_format({"num_format": form}))

        return workbook(write, Data=[["id", "x"], ["a"], ["b"], *plain])

    assert read(sheet(["c", 0.5]), ["x"])["x"].tolist() == [0.92, 0.12345, 0.5]
    with pytest.raises(ValueError, match="mixes % and plain numbers, as in '92%'"):
        read(sheet(["c", 79.5]), ["x"])
