import datetime
import os
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fairnb import Model, audit, audit_outcomes, read_table
from fairnb.remedies import compare
from fairnb.report import write_report
from fairnb.tables import prepare

ROLES = {"score": "x", "visible": "a", "hidden": "b"}
# Ten places. By score they go 6, 2, 2, 0; a quota gives each of p and q five: 5, 0, 4, 1.
BY_HAND = pd.DataFrame(
    [
        ("p", "s", 9, 5),
        ("p", "s", 8, 1),
        ("p", "s", 0, 4),
        ("p", "t", 7, 2),
        ("p", "t", 0, 8),
        ("q", "s", 6, 2),
        ("q", "s", 5, 2),
        ("q", "s", 0, 6),
        ("q", "t", 4, 1),
        ("q", "t", 0, 9),
    ],
    columns=["a", "b", "x", "n"],
)


OPTIONS = ROLES | {"seats": 10, "counts": "n"}
MODEL = {"score": "perceived", "visible": "color", "hidden": "shape", "k": 0.2}


def test_an_audit_report_gives_the_figures_worked_by_hand(written):
    result = audit(BY_HAND, **OPTIONS)
    intervals, remedies = result.intervals(draws=100), compare(BY_HAND, **OPTIONS)
    report = written(result, intervals=intervals, remedies=remedies)
    assert report.sheet("Subgroups").T.to_dict("list") == {
        "p, s": ["worse off", 10, 0.6, 0.5, 6, 5],
        "p, t": ["worse off", 10, 0.2, 0.0, 2, 0],
        "q, s": ["better off", 10, 0.2, 0.4, 2, 4],
        "q, t": ["better off", 10, 0.0, 0.1, 0, 1],
    }
    assert report.sheet("Rules").loc["Quota on the intersections", "Its chance"] == 0.25
    assert set(report.sheet("Ranges").to_numpy().ravel()) == {"too few to judge"}
    row = [cell.text for cell in report.soup.select("tbody tr")[1]]
    assert row == ["p, t", "worse off", "10", "20.0%", "0.0%", "2", "0"]
    assert result.summary in " ".join(item.text for item in report.soup("li"))
    assert "moves 3 places from “p” to “q”" in report.first and "sets back “p, t”" in report.first
    assert "not legal advice" in report.text and "Local Law 144" in report.text
    assert all(tag["href"].startswith("data:") for tag in report.soup.select("[href]"))
    assert "http" not in report.soup.style.text and not report.soup.select("[src]")


def test_the_words_follow_a_harm(written):
    report = written(audit(BY_HAND, **OPTIONS, adverse=True))
    assert report.sheet("Subgroups")["Effect"].tolist() == ["better off"] * 2 + ["worse off"] * 2
    assert "“p, s” has the highest chance, 60.0%" in report.first
    assert "sets back no subgroup" in report.first and "It makes “q, s” worse off" in report.first


def test_a_clear_paradox_is_more_than_luck_unless_it_rests_on_two_clusters(written):
    result = audit(Model().sample(20_000).assign(site=[0, 1] * 10_000), **MODEL)
    report = written(result, intervals=result.intervals(draws=100))
    assert "For “orange, star”, that is more than luck" in report.first
    report = written(result, intervals=result.intervals("site", draws=100))
    assert "For “orange, star”, there are too few to judge" in report.first
    assert set(report.sheet("Ranges").to_numpy().ravel()) == {"too few to judge"}


def test_ranges_are_chances_and_points(written):
    result = audit(BY_HAND.assign(n=BY_HAND["n"] * 10), **ROLES, seats=100, counts="n")
    intervals = result.intervals(draws=100)
    row, bounds = (
        written(result, intervals=intervals).sheet("Ranges").loc["q, s"],
        intervals.loc["q", "s"],
    )
    low, high = 0.25 * (1 + bounds[["after_low", "after_high"]])
    assert row["With it"] == f"{low:.1%} to {high:.1%}"
    assert row["Change, in points"].endswith(f"to {25 * bounds['change_high']:+.1f}")


def test_women_fail_in_a_file_with_blanks_and_small_cells(sample, written):
    options = {"attributes": ["Race", "Sex"], "strata": "Job", "missing": "group"}
    result = audit_outcomes(sample("hires"), outcome="Status", selected="Hired", **options)
    report = written(result)
    assert report.sheet("Rates by Sex").loc["F"].tolist() == ["below", "no", 255, 65, 0.25]
    assert "“F” falls below four-fifths of the rate of the best-placed group" in report.first
    assert len(report.sheets["Within by Race"]) >= 16 and "a report that shows all" in report.first
    exact = written(result, min_size=1)
    women = exact.sheet("Rates by Sex").loc["F"]
    assert women[["People", "Selected", "Ratio"]].tolist() == [255, 67, 0.774]
    assert women["p-value"] == pytest.approx(result.tables["Sex"].loc["F", "p_value"], abs=5e-4)
    assert all(item.text in result.summary for item in exact.soup("li"))


def test_three_people_do_not_hide_a_failure(sample, written):
    report = written(audit_outcomes(sample("hidden-failure"), outcome="hired", attributes="group"))
    assert report.sheet("Rates by group")["Four-fifths"].to_dict() == {
        "A": "withheld",
        "B": "below",
    }
    assert "“B” falls below" in report.first and "too small to show" in report.first


def test_two_people_do_not_hide_womens_gain_or_the_remedies(written):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": ["Men"] * 170 + ["Women"] * 128 + ["Non-binary"] * 2})
    data = data.assign(b=rng.choice(list("st"), 300), x=rng.normal(10 + (data["a"] == "Men")))
    result = audit(data, **ROLES, seats=60)
    report = written(result, remedies=compare(data, **ROLES, seats=60))
    assert "moves places from “Men” to “Women”" in report.first
    assert len(report.sheets["Rules"]) >= 5 and "Non-binary" not in report.text


def test_a_subgroup_that_is_set_back_is_drawn_however_few_places_it_loses(written):
    pool = Model().sample(20_000).astype({"shape": str})
    others = pool["shape"] + (pool.index % 6).astype(str)
    pool["shape"] = others.mask((pool["color"] == "orange") & (pool["shape"] == "star"), "few")
    report = written(audit(pool, **MODEL))
    assert "sets back “orange, few”" in report.first
    assert "orange, few" in [panel.text for panel in report.soup.select(".panels strong")]


def test_of_many_jobs_the_page_has_those_with_findings_and_the_workbook_all(written):
    rows = [(job, sex, y, 20) for job in range(200) for sex in "fm" for y in (0, 1)]
    data = pd.DataFrame([*rows, (7, "f", 0, 900)], columns=["job", "sex", "hired", "n"])
    report = written(
        audit_outcomes(data, outcome="hired", attributes="sex", strata="job", counts="n")
    )
    assert len(report.sheets["Within by sex"]) == 400
    assert [row.td.text for row in report.soup("tbody")[-1]("tr")] == ["7", "7"]
    assert "“f” is behind “m” in “7”" in report.first


@pytest.mark.parametrize(("y", "who"), [(0, "Nobody"), (1, "Everyone")])
def test_one_outcome_for_all_is_said_plainly(y, who, written):
    result = audit_outcomes(BY_HAND.assign(y=y), outcome="y", attributes=["a", "b"], counts="n")
    text = written(result).text
    assert f"{who} was selected" in text and "four-fifths of" not in text


def test_one_group_that_can_be_shown_is_no_all_clear(written):
    data = BY_HAND.assign(a=["p"] * 8 + ["q", "p"], y=BY_HAND["x"] > 4)
    assert "No verdict" in written(audit(data, **OPTIONS)).first
    assert "no quota can be judged" in written(audit(data.assign(a="p"), **OPTIONS)).first
    assert (
        "not a pass" in written(audit_outcomes(data, outcome="y", attributes="a", counts="n")).first
    )


def test_the_choices_come_first_and_name_nothing_rare(written):
    people = BY_HAND.loc[BY_HAND.index.repeat(BY_HAND["n"])].assign(year=2026)
    extra = [("p", "s", None, 2026)] * 6 + [("p", "s", 1, 2025)] * 7 + [("p", "Odd", 1, 2026)]
    data = pd.concat([people, pd.DataFrame(extra, columns=["a", "b", "x", "year"])])
    data = prepare(data, keep={"year": 2026}, merge={"a": {"q": "r"}, "b": {"Odd": "s"}})
    report = written(audit(data, **ROLES, k=0.2, ascending=True, missing="drop"))
    for phrase in (
        "Those with the lowest “x” are selected",
        "“year” is “2026”. Rows left out: 7.",
        "counted “q” as “r”",
        "counted a label too rare to name as “s”",
        "left out for a blank: 6.",
    ):
        assert phrase in report.first
    assert "Odd" not in report.text


def test_a_rare_outcome_is_not_named(written):
    data = BY_HAND.assign(y=["in", "Deceased", *["out"] * 8])
    text = written(
        audit_outcomes(data, outcome="y", selected="in", attributes="a", counts="n")
    ).text
    assert "not selected: “out”. Any other" in text and "Deceased" not in text


def test_a_common_second_word_for_an_outcome_is_named_beside_a_hidden_group(written):
    outcomes = ["Hired"] * 30 + ["Hired - Internal"] * 15 + ["No"] * 70 + ["Deceased"]
    data = pd.DataFrame({"sex": ["F", "M"] * 57 + ["F", "X"], "y": outcomes})
    text = written(audit_outcomes(data, outcome="y", selected="Hired", attributes="sex")).text
    assert "not selected: “Hired - Internal” and “No”." in text and "Deceased" not in text


def test_the_limits_quoted_for_the_rules_are_those_that_were_used(written):
    pool = Model().sample(500).eval("perceived = perceived + 10")
    remedies = compare(pool, **MODEL, floor=0.5, max_boost=1.25)
    text = written(audit(pool, **MODEL), remedies=remedies).text
    assert "sure of 50% of its proportional share" in text and "over 25% above their own" in text


def test_long_alike_names_get_sheets_of_their_own(written):
    names = [f"[What is your background?] part {part}" for part in (1, 2)]
    data = BY_HAND.assign(y=BY_HAND["x"] > 0).rename(columns=dict(zip("ab", names, strict=True)))
    sheets = list(written(audit_outcomes(data, outcome="y", attributes=names, counts="n")).sheets)
    assert len(sheets) == 4 and all("What is your" in name for name in sheets[1:])


@pytest.mark.parametrize("route", ["scores", "outcomes"])
def test_labels_stay_text_in_any_script(route, written):
    script, markup = '"><script>alert(1)</script>', "<r><t>x</t></r>"
    labels = {"p": "=1+1 女性", "q": markup, "s": script, "t": r"$5-\nonsense$10"}
    data = BY_HAND.replace(labels).rename(columns={"a": "=A1", "b": script + "$^$"})
    names = list(data.columns[:2])
    if route == "scores":
        result = audit(data, "x", *names, seats=10, counts="n")
    else:
        data["y"] = data["x"] > 0
        result = audit_outcomes(data, outcome="y", attributes=names, counts="n")
    report = written(result, title="=HYPERLINK(1)" + script)
    assert not report.soup("script")
    drawn = "".join(figure.text for figure in report.soup("figure"))
    assert all(label in drawn for label in labels.values())
    book = openpyxl.load_workbook(report.files.spreadsheet)
    cells = [cell for each in book for row in each.iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert all(any(label in str(cell.value) for cell in cells) for label in labels.values())


def test_both_files_give_the_date_the_source_and_the_notes_but_no_values(tmp_path, written):
    lines = ["Ada's list", "a,b,x", *["p,s,1", "p,t,2", "q,s,3", "q,t,4"] * 5, "P,s,5", "q,t,"]
    (tmp_path / "spring.csv").write_text("\n".join(lines))
    table = read_table(tmp_path / "spring.csv", ["a", "b", "x"])
    report = written(audit(table, **ROLES, k=0.5, missing="drop"))
    for text in report.text, report.sheets["Summary"].to_csv():
        assert re.search(rf"Confidential.* {datetime.date.today():%B %Y}, from “spring.csv”", text)
        assert "Merged spellings in 'a'" in text and "for a blank: fewer than 5" in text
        assert "Ada" not in text and "'P'" not in text and tmp_path.name not in text


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def add_a_sheet(report):
    book = openpyxl.load_workbook(report.spreadsheet)
    book.create_sheet("Mine")
    book.save(report.spreadsheet)


def add_a_member(report):
    with zipfile.ZipFile(report.spreadsheet, "a") as book:
        book.writestr("mine.txt", "notes")


def edit_the_page(report):
    report.page.write_bytes(report.page.read_bytes().replace(b"</h1>", b" (seen)</h1>"))


def put_data_in_its_place(report):
    report.page.unlink()
    book = openpyxl.Workbook()
    book.properties.title = "Data for the fairnb report"
    book.save(report.spreadsheet)


@pytest.mark.parametrize("edit", [add_a_sheet, add_a_member, edit_the_page, put_data_in_its_place])
def test_only_an_untouched_report_is_replaced(edit, tmp_path, written):
    result = audit(BY_HAND, **OPTIONS)
    written(result)
    report = written(result, title="Again")
    assert report.soup.h1.text == "Again"
    edit(report.files)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="not an earlier report as it was written"):
        written(result)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("earlier", [True, False])
@pytest.mark.parametrize(("owner", "step"), [(os, "replace"), (Path, "write_bytes")])
def test_a_failure_at_any_step_leaves_both_files_old(earlier, owner, step, tmp_path, monkeypatch):
    result, real = audit(BY_HAND, **OPTIONS), getattr(owner, step)
    if earlier:
        write_report(result, tmp_path / "r")
    before = contents(tmp_path)
    for fatal in range(4 if earlier and owner is os else 2):
        calls = iter(range(99))

        def failing(*arguments, fatal=fatal, calls=calls):
            if next(calls) == fatal:
                raise OSError(28, "No space left on device")
            return real(*arguments)

        monkeypatch.setattr(owner, step, failing)
        with pytest.raises(OSError, match="nothing was changed: No space left"):
            write_report(result, tmp_path / "r", title="New")
        assert contents(tmp_path) == before


def test_parts_of_another_audit_are_refused(tmp_path):
    result, other = (audit(BY_HAND, **OPTIONS | {"seats": seats}) for seats in (10, 20))
    unlike = [{"seats": 20}, {"ascending": True}, {"targets": {"p": 0.4, "q": 0.6}}, {"score": "n"}]
    for options, message in [
        ({"intervals": other.intervals(draws=50)}, "for this audit"),
        ({"intervals": audit(BY_HAND, **OPTIONS, adverse=True).intervals(draws=50)}, "this audit"),
        ({"intervals": result.intervals(draws=50, ks=[0.25])}, "without ks"),
        *(({"remedies": compare(BY_HAND, **OPTIONS | x)}, "this audit's data") for x in unlike),
        ({"min_size": 41}, "whole pool is smaller"),
        ({"min_size": 0}, "min_size must"),
    ]:
        with pytest.raises(ValueError, match=message):
            write_report(result, tmp_path / "r", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif("FAIRNB_DATA" not in os.environ, reason="needs the original files")
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("chicago-employees-2020-01.csv", ["hourly rate", "full or part-time", "department"]),
        ("chicago-employees-2026-06.csv", ["hourly rate", "full or part-time", "department"]),
        ("compas-scores-raw.csv", ["rawscore", "sex_code_text", "ethnic_code_text"]),
    ],
)
def test_real_files_go_from_disk_to_a_report(name, columns, written):
    table = read_table(Path(os.environ["FAIRNB_DATA"]) / name, columns)
    people = written(audit(table, *columns, k=0.2, missing="drop")).sheet("Subgroups")["People"]
    sizes = table.dropna().groupby(columns[1:]).size()
    np.testing.assert_allclose(people.astype(int), sizes[sizes >= 5], atol=2)


@pytest.mark.parametrize("attribute", ["a", "b"])
@pytest.mark.parametrize("scored", [True, False])
def test_true_and_false_are_labels_like_any_other(attribute, scored, written):
    flags = BY_HAND[attribute].isin(["q", "t"])

    def words(labels):
        pool = BY_HAND.assign(**{attribute: labels}, hired=BY_HAND["x"] > 4, n=BY_HAND["n"] * 4)
        if scored:
            result = audit(pool, **OPTIONS)
            parts = {"intervals": result.intervals(draws=50), "remedies": compare(pool, **OPTIONS)}
            return written(result, **parts).text
        return written(
            audit_outcomes(pool, outcome="hired", attributes=["a", "b"], counts="n")
        ).text

    assert words(flags) == words(flags.astype(str))


def test_a_gap_too_small_to_show_leaves_only_a_partial_verdict(written, capsys):
    cells = [("Eng", "F", 0, 4), ("Eng", "M", 38, 2), ("Ops", "F", 70, 130), ("Ops", "M", 50, 150)]
    data = pd.DataFrame(cells, columns=["job", "sex", 1, 0]).melt(["job", "sex"], var_name="hired")
    result = audit_outcomes(data, outcome="hired", attributes="sex", strata="job", counts="value")
    assert "By sex: a gap beyond luck within “job”" in result.summary
    first = written(result).first
    assert "only a partial verdict" in first and "no warning sign" not in first
    assert "too small to show within a “job”" in first
    assert "read the audit itself" in capsys.readouterr().out


def test_the_first_screen_says_what_counted_as_selected(written):
    data = pd.DataFrame({"sex": list("FM") * 30, "status": ["Hired", "Hired, internal", "No"] * 20})
    first = written(
        audit_outcomes(data, outcome="status", selected="Hired", attributes="sex")
    ).first
    assert "Counted as not selected: “Hired, internal” and “No”" in first


def test_a_report_from_version_0_2_is_known_by_its_seal(tmp_path):
    released = Path(__file__).parents[1] / "files" / "released"
    for file in released.glob("report.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    report = write_report(audit(BY_HAND, **OPTIONS), tmp_path / "report.html", title="New")
    assert "<h1>New" in report.page.read_text("utf-8")
