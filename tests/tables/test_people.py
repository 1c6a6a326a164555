"""No guess may drop or invent a person."""

import random
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from fairnb import audit, read_table
from fairnb.tables import prepare
from tests.tables.files import CLEAN, COLUMNS, PEOPLE, read, text, workbook

FILES = Path(__file__).parents[1] / "files"
QUESTIONS = ["What is your gender?", "Where do you live?", "Pay last month"]
IMPORT_IDS = [f'{{"ImportId":"QID{number}"}}' for number in (1, 2, 3)]


@pytest.fixture(params=[text, lambda rows: workbook(Data=rows)], ids=["CSV", "Excel"])
def save(request):
    return request.param


@pytest.mark.parametrize("columns", [COLUMNS, None])
@pytest.mark.parametrize(
    "row",
    [
        ["Male", "", ""],
        ["", "Zürich", ""],
        ["Non-binary", "Bern", 5.0],
        ["Note taker", "Zürich", ""],
        ["*Smith", "Zürich", ""],
        ["Male", "", 12000.75],
    ],
)
def test_a_last_row_with_blanks_is_a_person(save, row, columns):
    for after in ([], [["Source: payroll", "", ""]]):
        table = read(save([COLUMNS, *PEOPLE, row, *after]), columns)
        assert len(table) == 8
        assert table.iloc[-1].dropna().tolist() == [cell for cell in row if cell]


@pytest.mark.parametrize(
    "lines",
    [["Notes", "1. Pay is gross"], ["*Provisional"], ["Source: HR"], ["Exported on 1 May 2026"]],
)
def test_marked_notes_are_skipped(save, lines):
    assert_frame_equal(read(save([COLUMNS, *PEOPLE, *([line, "", ""] for line in lines)])), CLEAN)


@pytest.mark.parametrize(
    "line", ["Record Count: 7", "7 rows selected.", "Stand: 1. Mai", "Count|7"]
)
def test_a_count_after_an_empty_row_is_left_out_with_a_note(save, line):
    table = read(save([COLUMNS, *PEOPLE, [], [*line.split("|"), "", ""][:3]]))
    assert_frame_equal(table, CLEAN)
    assert "row 10" in str(table.attrs["notes"][-1])


@pytest.mark.parametrize(
    "lines",
    [
        ["Figures exclude the agency staff"],
        ["", "Strictly private"],
        ["Gesamt"],
        ["All applicants"],
        ["Native Hawaiian or Other Pacific Islander"],
    ],
)
def test_a_last_row_that_could_be_either_is_refused(save, lines):
    content, last = save([COLUMNS, *PEOPLE, *([line, "", ""] for line in lines)]), 8 + len(lines)
    with pytest.raises(ValueError, match=rf"note or a person.*skip_rows=\[{last}\].*pad=True"):
        read(content)
    assert_frame_equal(read(content, skip_rows=[last]), CLEAN)
    assert len(read(content, pad=True)) == 8


@pytest.mark.parametrize("label", ["Total", " subtotal ", "Zürich Total", "Total Zürich"])
@pytest.mark.parametrize("columns", [COLUMNS, ["pay"], None])
def test_a_total_is_seen_in_any_column(save, label, columns):
    content = save([COLUMNS, *PEOPLE[:3], ["Female", label, 390.0], *PEOPLE[3:]])
    with pytest.raises(ValueError, match="look like a total.*row 5"):
        read(content, columns)
    assert_frame_equal(read(content, columns, totals="drop"), CLEAN[columns or COLUMNS])


def test_a_marked_note_or_an_invisible_row_among_the_people_is_no_person(save):
    rows = [COLUMNS, *PEOPLE[:3], ["Note: late entries", "", ""], ["\u200b"] * 3, *PEOPLE[3:]]
    assert_frame_equal(read(save(rows)), CLEAN)


def test_a_small_table_may_open_with_its_only_woman():
    assert len(read("sex,hired\nF,yes\nM,no\nM,no\nM,no\n", None)) == 4


def test_a_rating_of_average_is_no_total(save):
    rows = [["F", "Average", 1], ["M", "Good", 2], ["", "Average", 3], ["F", "Average", 9]]
    assert len(read(save([["sex", "rating", "x"], *rows]), None)) == 4


@pytest.mark.parametrize("columns", [COLUMNS, None])
@pytest.mark.parametrize(
    "headings",
    [
        [QUESTIONS],
        [QUESTIONS, IMPORT_IDS],
        [["Sex", "Home", "Salary"], IMPORT_IDS],
        [IMPORT_IDS],
        [["Response", "Response", "Open-Ended Response"]],
        [["Gender", "Region", "Pay last month"]],
    ],
)
def test_a_surveys_rows_of_headings_are_skipped(save, headings, columns):
    assert_frame_equal(read(save([COLUMNS, *headings, *PEOPLE]), columns), CLEAN)


def test_a_survey_may_be_read_by_its_questions(save):
    table = read(save([["Q1", "Q2", "Q3"], QUESTIONS, IMPORT_IDS, *PEOPLE]), QUESTIONS)
    assert table.to_numpy().tolist() == PEOPLE


def test_a_first_row_that_could_be_either_is_refused(save):
    content = save([COLUMNS, ["Gender identity", "Place of work", "Pay last month"], *PEOPLE])
    with pytest.raises(ValueError, match=r"unlike.*row 2.*skip_rows=\[2\].*header_row="):
        read(content)
    assert_frame_equal(read(content, skip_rows=[2]), CLEAN)
    assert len(read(content, header_row=1)) == 8


@pytest.mark.parametrize(
    "row",
    [
        ["Non-binary", "Bern", 5.0],
        ["Non-binary", "Who knows?", 5.0],
        ["Male", "Bern", "no show"],
        ["Non-binary", "", "n/a"],
        ["(not stated)", "", ""],
    ],
)
def test_an_unusual_first_row_is_a_person(save, row):
    assert len(read(save([COLUMNS, row, *PEOPLE]))) == 8


def test_a_header_with_gaps_does_not_give_way_to_the_first_person(save):
    with pytest.raises(ValueError, match="Row 2 looks like a person"):
        read(save([["gender", "", "pay"], *PEOPLE]), None)
    assert len(read(save([["gender", "", "pay"], *PEOPLE]), None, header_row=1)) == 7


@pytest.mark.parametrize("cell", ["1 High St, Flat 2\nLeeds, UK", "a,b\nc,d", "a, b, c\n\nd"])
def test_a_quoted_cell_may_hold_lines_and_commas(cell):
    table = read(text([COLUMNS, ["Male", cell, 1.0], *PEOPLE]), as_text=["region"])
    assert table.to_numpy().tolist() == [["Male", cell, 1.0], *PEOPLE]


def test_a_wide_table():
    rows = [[f"q{at}" for at in range(300)], *([row % 3] * 300 for row in range(5))]
    assert read(text(rows), None).shape == (5, 300)


@pytest.mark.parametrize("seed", range(40))
def test_everyone_is_read_once(seed):
    rng = random.Random(seed)
    kinds = [
        ["Female", "female ", "Male", "Prefer not to say", "Ünal", "NA", ""],
        ["1", "2.50", "2.5", "-3", "1e3", "NA", "#N/A", ""],
        ["$1,200", "($5.50)", "$7", "-"],
        ["7,5", "1.209,5", "3", "no show"],
        ["TRUE", "false", "NA"],
        ["1:23.4", "01:02:03", ""],
        ["007", "12", ""],
    ]
    pools = rng.sample(kinds, 3)
    rows = [[f"P{i}", *map(rng.choice, pools)] for i in range(rng.randint(20, 60))]
    content = text([["id", "a", "b", "c"], *rows])
    assert read(content, None)["id"].tolist() == [row[0] for row in rows]


def test_exact_scores_survive_a_large_file():
    rng = random.Random(0)
    rows = [[f"A{i}", rng.choice("FM"), rng.gauss(0, 1e3)] for i in range(20_000)]
    assert_frame_equal(read(text([COLUMNS, *rows])), pd.DataFrame(rows, columns=COLUMNS))


def test_page_numbers_and_a_confidential_footer_are_not_people():
    rows = ["name,sex,hired", "Ann Lee,F,yes", "Page 1 of 2,,", "Bo Wu,M,no", "Confidential - HR,,"]
    table = read_table({"content": "\n".join(rows).encode()})
    assert table["name"].tolist() == ["Ann Lee", "Bo Wu"]


def staff(seed, n=30):
    """Rows of a name, a sex and a score, with some blanks."""
    rng = random.Random(seed)
    names = ["".join(rng.choices("bcdfghklmnprst", k=7)).title() for _ in range(n)]
    return [[name, rng.choice("FFFFMMMM "), round(rng.gauss(50, 10), 1)] for name in names]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("gap", ["-", ""])
@pytest.mark.parametrize(
    ("word", "how"),
    [
        ("Mittelwert", "mean"),
        ("Max", "max"),
        ("Gesamt", "sum"),
        ("All applicants", "count"),
        ("Médiane", "median"),
        ("合计", "sum"),
    ],
)
def test_a_last_row_that_sums_up_is_no_person_in_any_language(save, word, how, gap, seed):
    rows = staff(seed, 31)
    figure = round(float(pd.Series([row[2] for row in rows]).agg(how)), 2)
    content = save([["name", "sex", "score"], *rows, [word, gap, figure]])
    with pytest.raises(ValueError, match='row 33.*totals="drop"'):
        read(content, None)
    assert read(content, None, totals="drop")["name"].tolist() == [row[0] for row in rows]


@pytest.mark.parametrize("label", ["{} Ergebnis", "Zwischensumme", "Moyenne"])
def test_subtotals_are_seen_in_any_language(save, label):
    rows, people = [["team", "sex", "score"]], []
    for seed, team in enumerate(["Nord", "Süd", "West"]):
        block = [[team, "FM"[at % 2], row[2]] for at, row in enumerate(staff(seed, 6))]
        figure = sum(row[2] for row in block) / (6 if label == "Moyenne" else 1)
        people += block
        rows += [*block, [label.format(team), "", round(figure, 2)]]
    with pytest.raises(ValueError, match="rows 8, 15 and 22"):
        read(save(rows), None)
    assert read(save(rows), None, totals="drop").to_numpy().tolist() == people


def test_clean_files_are_seldom_refused_and_never_lose_a_person():
    refused = 0
    for seed in range(150):
        rows = staff(seed, 10 + seed)
        try:
            assert len(read(text([["name", "sex", "score"], *rows]), None)) == len(rows)
        except ValueError:
            refused += 1
    assert refused <= 3


def test_an_export_with_a_title_wrapped_ids_and_a_count():
    table = read_table(FILES / "count-footer.csv")
    assert table["Candidate ID"].tolist() == [f"{number:05}" for number in range(100, 112)]
    assert "row 19" in str(table.attrs["notes"])


def test_a_file_pasted_under_itself_is_refused():
    with pytest.raises(ValueError, match=r"twice.*skip_rows=range\(102, 202\)"):
        read_table(FILES / "pasted-twice.csv", ["gender", "status"])
    assert len(read_table(FILES / "pasted-twice.csv", skip_rows=range(102, 202))) == 100


@pytest.mark.parametrize("options", [{}, {"header_row": 1}, {"columns": ["id", "marks"]}])
def test_a_file_with_no_header_is_told_to_add_one(options):
    with pytest.raises(ValueError, match="no header, add a first row"):
        read_table(FILES / "no-header.csv", **options)
    assert len(read("id,marks,c,sex\n" + (FILES / "no-header.csv").read_text(), None)) == 3


def test_a_refusal_names_the_row_in_the_file_until_the_index_is_reset():
    table = read(text([["Title"], [], COLUMNS, *PEOPLE[:3], [], *PEOPLE[3:5], ["Male", "NA", ""]]))
    for rows in table, prepare(table, keep={"gender": "Male"}), table.sort_values("gender"):
        with pytest.raises(ValueError, match="the first in row 10 of the file"):
            audit(rows, "pay", "gender", "region", k=0.5)
    with pytest.raises(ValueError, match="the first at index 4"):
        audit(table[1:].reset_index(drop=True), "pay", "gender", "region", k=0.5)


TALLY = [["Eng", "F", 40, 10], ["Eng", "M", 60, 20], ["Ops", "F", 50, 10], ["Ops", "M", 30, 9]]


@pytest.mark.parametrize(
    "rows",
    [
        [*TALLY, ["All departments", "F", 90, 20], ["All departments", "M", 90, 29]],
        [["Eng", "Both", 100, 30], *TALLY, ["Ops", "Both", 80, 19]],
        [["Ogółem", "Ogółem", 180, 49], *TALLY],
    ],
)
def test_the_margins_of_a_table_of_counts_are_totals(save, rows):
    content = save([["dept", "sex", "applied", "hired"], *rows])
    with pytest.raises(ValueError, match="look like a total"):
        read(content, None)
    assert read(content, None, totals="drop").to_numpy().tolist() == TALLY


@pytest.mark.parametrize("word", ["Total", "Ergebnis"])
def test_a_pivot_table_that_gives_each_label_once_loses_all_its_totals(save, word):
    rows = [TALLY[0], ["", "M", 60, 20], [f"Eng {word}", "", 100, 30]]
    rows += [TALLY[2], ["", "M", 30, 9], [f"Ops {word}", "", 80, 19], [word, "", 180, 49]]
    table = read(save([["dept", "sex", "applied", "hired"], *rows]), None, totals="drop")
    assert table["applied"].tolist() == [40, 60, 50, 30]


def test_a_merit_lists_column_numbers_and_cut_off_are_not_candidates(save):
    people = [[101, "GEN", 90], [102, "GEN", 80], [103, "SC", 70], [104, "SC", 60]]
    rows = [["id", "category", "marks"], [1, 2, 3], *people]
    assert read(save(rows), None).to_numpy().tolist() == people
    with pytest.raises(ValueError, match=r"skip_rows=\[7\]"):
        read(save([*rows, ["Cut-off SC", "SC", 62]]), None)


def test_a_last_grade_that_equals_the_mean_is_a_person():
    for seed in range(40):
        rows = [[name, round(score / 20, 1)] for name, _, score in staff(seed)]
        rows[-1][1] = round(sum(row[1] for row in rows[:-1]) / 29, 1)
        assert len(read(text([["name", "grade"], *rows]), None)) == 30


def test_ticks_that_repeat_their_heading_and_a_confidential_secretary_are_people():
    ticks = [["Asian", "Black", "hired"], *[["Asian", "Black", "yes"], ["Asian", "", "no"]] * 3]
    assert len(read(text(ticks), None)) == 6
    rows = [COLUMNS, *PEOPLE, ["Male", "", 7.0], ["Confidential secretary", "", 5.0]]
    assert len(read(text(rows))) == 9


def test_a_cell_of_several_lines_is_one_row_as_in_a_spreadsheet(save):
    rows = [["name", "remark"], ["Ann", "late,\nbut\ngood"], ["Bo", "ok"], ["Cy", "ok"]]
    table = read(save([*rows, ["Di", "ok"], ["Ed", "ok"]]), None, skip_rows=[5])
    assert table["name"].tolist() == ["Ann", "Bo", "Cy", "Ed"]


@pytest.mark.parametrize(
    "summary", [[["", "F", 20], ["", "M", 20]], [["Hires", "F", 20], ["Hires", "M", 20]]]
)
def test_a_summary_set_apart_under_the_table_is_refused(save, summary):
    people = [[100 + i, "FM"[i % 2], ["Yes", "No", "No"][i % 3]] for i in range(30)]
    content = save([["id", "sex", "hired"], *people, ["", "", ""], *summary])
    with pytest.raises(ValueError, match=r"skip_rows=\[33, 34\]"):
        read(content, None)
    assert read(content, None, skip_rows=[33, 34]).to_numpy().tolist() == people


def test_a_second_exports_header_is_no_person(save):
    first = [[*row, ""] for row in [COLUMNS, *PEOPLE]]
    second = [[*COLUMNS, "notes"], *([*row, "late"] for row in PEOPLE)]
    assert read(save([*first, *second])).to_numpy().tolist() == PEOPLE * 2
    swapped = [[row[1], row[0], row[2]] for row in [COLUMNS, *PEOPLE[:3]]]
    with pytest.raises(ValueError, match="second header.*row 9"):
        read(save([COLUMNS, *PEOPLE, *swapped]))


def test_a_renamed_second_header_is_refused_and_stages_named_by_their_columns_are_not(save):
    people = [[i, "FM"[i % 2], ["Yes", "No", "No"][i % 3]] for i in range(9)]
    with pytest.raises(ValueError, match="second header.*row 6"):
        read(
            save([["ID", "Gender", "Hired"], *people[:4], ["Ref", "Sex", "Hired"], *people[4:]]),
            None,
        )
    stages = [["F", "No", "No"], ["M", "Seen", "No"]] * 2 + [
        ["F", "Seen", "Hired"],
        ["M", "No", "No"],
    ]
    assert len(read(save([["Gender", "Seen", "Hired"], *stages]), ["Gender", "Hired"])) == 6


def test_blocks_of_people_are_read_and_their_headings_are_in_doubt(save):
    header = ["rank", "sex", "hired", "pay"]
    refused = [[i + 1, "FM"[i % 2], "No", ""] for i in range(20)]
    for block in [[21, "F", "Yes", 900], [22, "M", "Yes", 800]], [["", "F", "No", ""]] * 2:
        assert len(read(save([header, *refused, [""] * 4, *block]), None)) == 22
    content = save([header, *refused[:9], ["IT department", "", "", ""], *refused[9:]])
    with pytest.raises(ValueError, match=r"skip_rows=\[11\]"):
        read(content, None)
    assert len(read(content, None, skip_rows=[11])) == 20


def test_one_of_two_exports_pasted_twice_is_refused():
    people = [[i, "FM"[i % 2]] for i in range(40)]
    content = text([["id", "sex"], *people, *people[25:]])
    with pytest.raises(ValueError, match=r"15 people.*range\(42, 57\)"):
        read(content, None)
    assert len(read(content, None, skip_rows=range(42, 57))) == 40


def test_a_number_that_many_people_share_is_no_subtotal():
    rows = [[f"P{i}", "FM"[i % 2], 5 + i // 30] for i in range(90)]
    assert len(read(text([["id", "sex", "grade"], *rows]), None)) == 90


def test_row_numbers_and_a_year_hide_no_margin():
    rows = [*TALLY, ["Alle", "F", 90, 20], ["Alle", "M", 90, 29]]
    rows = [[at + 1, 2026, *row[:3]] for at, row in enumerate(rows)]
    assert len(read(text([["no", "year", "dept", "sex", "n"], *rows]), None, totals="drop")) == 4


@pytest.mark.parametrize("total", [[["Total", 300, 87]], []])
def test_two_breakdowns_of_the_same_people_are_not_added_up(total):
    rows = [["F", 140, 32], ["M", 160, 55], ["White", 180, 60], ["Black", 120, 27]]
    content = text([["group", "applied", "hired"], *rows, *total])
    with pytest.raises(ValueError, match="more than once.*skip_rows="):
        read(content, None, totals="drop")
    assert len(read(content, None, totals="drop", skip_rows=[4, 5])) == 2
    assert len(read(content, None, totals="keep")) == 4 + len(total)


@pytest.mark.parametrize(
    ("rows", "skip"),
    [
        ("A,40,6|B,50,8|White,110,28|Two,12,2|Total Minority,102,16|Total,212,44", [6]),
        ("White,110,28|B,50,8|A,40,6|Non-white,90,14|Women,80,12|Total,200,42", [5, 6]),
        ("Men,120,30|Women,80,12|Total,200,42|White,110,28|B,90,14|Total,200,42", [5, 6]),
        ("Men,120,30|Women,80,12|White,110,28|B,50,8|A,33,5|Total,200,42", [4, 5, 6]),
    ],
)
def test_the_rows_that_are_kept_never_add_up_to_more_than_the_total(rows, skip):
    content = "group,applied,hired\n" + rows.replace("|", "\n")
    with pytest.raises(ValueError, match="more than the total in row"):
        read(content, None, totals="drop")
    kept = read(content, None, totals="drop", skip_rows=skip)
    assert kept["applied"].sum() == int(rows.split(",")[-2])


@pytest.mark.parametrize(
    ("rows", "people"),
    [
        ("W,110,28,25%|B,50,8,16%|A,40,6,15%|Total Minority,90,14,16%|Total,200,42,21%", 200),
        ("W,50,9,18%|B,10,2,20%|H,25,3,12%|A,35,8,23%|Total,120,22,18%", 120),
        ("F,40,8,20|M,60,6,10|Total,100,14,14|F,30,3,10|M,50,10,20|Total,80,13,16", 180),
    ],
)
def test_a_rate_or_a_chance_half_hides_no_total_and_refuses_no_table(rows, people):
    content = "group,applied,hired,rate\n" + rows.replace("|", "\n")
    assert read(content, None, totals="drop")["applied"].sum() == people


def test_a_subtotal_of_some_groups_is_found_in_every_job():
    jobs = {"IT": RACES, "Ops": [[race, n + 7, hired + 2] for race, n, hired in RACES]}
    rows = [["job", "race", "applied", "hired"]]
    for job, (first, *rest) in jobs.items():
        subtotal = ["Total minority", sum(x[1] for x in rest), sum(x[2] for x in rest)]
        rows += [[job, *row] for row in [first, subtotal, *rest]]
    assert read(text(rows), None, totals="drop")["race"].tolist() == [x[0] for x in RACES] * 2


def test_two_sums_among_thirty_columns_are_chance():
    rng = random.Random(0)
    rows = [[rng.randrange(10, 999) for _ in range(30)] for _ in range(8)]
    rows[-1][:2] = [sum(row[at] for row in rows[:-1]) for at in (0, 1)]
    assert len(read(text([[f"q{n}" for n in range(30)], *rows]), None)) == 8


@pytest.mark.parametrize("amounts", [[0, 2000], [0, 500, 1000], [5, ""]])
def test_peoples_equal_amounts_are_no_subtotals(amounts):
    for seed in range(12):
        rng = random.Random(seed)
        rows = [[f"S{i}", rng.choice("FM"), rng.choice(amounts)] for i in range(8 + 4 * seed)]
        assert len(read(text([["id", "sex", "bonus"], *rows]), None, totals="drop")) == len(rows)


@pytest.mark.parametrize(
    "rows",
    [
        [["Both parents", 204, 62], ["Mother", 118, 35], ["Father", 41, 12], ["Other", 37, 11]],
        [["North", 50, 10], ["South", 50, 12], ["East", 50, 11], ["West", 50, 11]],
        [[f"P{n}", "FM"[n % 2], "Total Rewards" if n == 4 else "IT"] for n in range(9)],
        [["All Saints", 102, 31], ["Hill", 58, 18], ["Park", 40, 12]],
        [["IT", "F", 40], ["IT", "M", 60], ["Ops", "F", 30], ["Ops", "M", 45], ["HR", "F", 25]],
        [["F", 1, 0], ["M", 0, 1], ["F", 0, 0], ["M", 1, 0], ["F", 0, 1], ["M", 0, 0], ["", 0, 1]],
        [*([i, "FM"[i % 2], "Yes"] for i in range(60)), *[["", "F", "No"]] * 12],
        [*[["K", "F", "Yes"], ["K", "M", "No"]] * 5, [""] * 3, [1, "F", "No"], [1, "M", "No"]],
    ],
)
def test_rows_that_only_resemble_totals_copies_or_notes_are_kept(rows):
    table = read(text([["first", "second", "third"], *rows]), None, totals="drop")
    assert len(table) == sum(map(any, rows))


def test_columns_that_are_only_numbered_keep_their_rows():
    assert len(read("column 1,column 2\nF,1\nM,2\nF,3\n", None)) == 3


SALES, IT = [["F", 40, 10], ["M", 60, 20]], [["F", 30, 5], ["M", 50, 15]]
COMPACT = [["Sales", 100, 30], *SALES, ["IT", 80, 20], *IT]
RACES = [["White", 250, 60], ["Black", 120, 15], ["Hispanic", 80, 12], ["Asian", 50, 7]]


@pytest.mark.parametrize(
    ("rows", "groups"),
    [
        (COMPACT, SALES + IT),
        ([*COMPACT, ["Grand Total", 180, 50]], SALES + IT),
        ([["North", 180, 50], *COMPACT, ["South", 100, 30], *COMPACT[:3]], SALES + IT + SALES),
        ([*RACES, ["Total", 500, 94]], RACES),
        ([*SALES, ["All applicants", 103, 31]], SALES),
        ([RACES[0], ["Total Minority", 250, 34], *RACES[1:]], RACES),
        ([*RACES[1:], ["All minorities", 250, 34], RACES[0]], RACES[1:] + RACES[:1]),
        ([*RACES, ["Total Known", 450, 87], ["Total", 500, 94]], RACES),
        ([["All", 45, 17], ["F", 20, 5], ["M", 25, 12]], [["F", 20, 5], ["M", 25, 12]]),
    ],
)
def test_a_table_of_counts_loses_its_totals_and_no_group(save, rows, groups):
    content = save([["group", "applied", "hired"], *rows])
    with pytest.raises(ValueError, match="look like a total"):
        read(content, None)
    assert read(content, None, totals="drop").to_numpy().tolist() == groups
    assert read(save([["group", "applied", "hired"], *groups]), None).to_numpy().tolist() == groups
