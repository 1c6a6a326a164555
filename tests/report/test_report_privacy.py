"""On messy files, a report never contradicts its audit and says nothing of a small group."""

import re

import numpy as np
import pandas as pd
import pytest

from fairnb import audit, audit_outcomes, read_table
from fairnb.remedies import compare
from fairnb.wording import subgroup_name
from tests.benchmarks import privacy

ROLES = {"score": "score", "visible": "sex", "hidden": "race"}


def messy(seed):
    """A file of 60 to 900 people, with blanks, rare labels, stray spellings and uneven chances."""
    rng = np.random.default_rng(seed)
    n = [60, 300, 900][seed % 3]
    labels = {
        "sex": ["Fem", "Man", "Enby", ""],
        "race": ["Ash", "Birch", "Cedar", "Damson", ""],
        "job": ["Clerk", "Driver", "Warden", "Usher", ""],
    }
    table, lift = pd.DataFrame(), np.zeros(n)
    for name, values in labels.items():
        shares = rng.dirichlet([6, 6, *[0.25] * (len(values) - 2)])
        codes = rng.choice(len(values), n, p=shares)
        table[name] = np.array(values)[codes]
        lift += rng.normal(0, 0.5, len(values))[codes]
    table.loc[::17, "sex"] += " "
    table["score"] = (50 + 10 * (lift + rng.normal(size=n))).round().clip(min=1)
    table["hired"] = lift + rng.normal(size=n) > 0.4
    return read_table({"content": f"Applicants\n\n{table.to_csv(index=False)}".encode()})


def to_five(count):
    return 5 * int(round(count, 6) / 5 + 0.5)


def rounded_rate(places, people):
    if to_five(people) < 25:
        return "–"
    if not to_five(places):
        return "under 3 people"
    return pytest.approx(to_five(places) / to_five(people), abs=0.00501)


def check_figures(printed, row, rounded):
    for heading, exact in {"People": row["pool"], "Selected": row["selected"]}.items():
        assert printed[heading] == (to_five(exact) if rounded else exact)
    if rounded:
        assert printed.get("Rate", "–") == rounded_rate(row["selected"], row["pool"])
        assert not {"Ratio", "p-value", "Shortfall"} & set(printed)
        return
    assert printed["Rate"] == pytest.approx(row["rate"], abs=0.000501)
    if not row["note"]:
        assert abs(printed["Ratio"] - row["ratio"]) < 0.01
        assert (printed["Ratio"] >= 0.8) == row["passes"]


def check_luck(printed, row):
    if printed["Gap beyond luck"] != "withheld":
        expected = f"yes, behind “{subgroup_name(row['behind'])}”"
        assert (printed["Gap beyond luck"] == expected) == row["beyond_luck"]


@pytest.mark.parametrize("seed", range(24))
def test_a_report_on_decisions_agrees_with_its_audit(seed, written):
    data = messy(seed)
    options = {"attributes": ["sex", "race"], "strata": "job", "missing": "group"}
    result = audit_outcomes(data, outcome="hired", **options)
    min_size = 1 if seed % 8 == 7 else 5
    report = written(result, min_size=min_size)
    rounded = result.by_stratum["sex × race"]["pool"].min() < min_size
    assert ("rounded to the nearest 5" in report.first) == rounded
    assert not (rounded and re.search("(?i)every group reaches|people were selected", report.text))

    for view, prefix in ("tables", "Rates"), ("by_stratum", "Within"), ("stratified", "Added up"):
        for name, table in getattr(result, view).items():
            large = table[table["pool"] >= min_size]
            large = large[large["note"] != "unknown"] if view == "stratified" else large
            sheet = report.sheets.get(f"{prefix} by {name}", pd.DataFrame())
            for printed, (label, row) in zip(
                sheet.to_dict("records"), large.iterrows(), strict=True
            ):
                names = [printed[heading] for heading in ("“job”", "Group") if heading in printed]
                assert ", ".join(names) == subgroup_name(label)
                check_luck(printed, row)
                assert rounded or "withheld" not in printed.values()
                if view == "stratified":
                    continue
                check_figures(printed, row, rounded)
                words = {"no verdict"} if row["note"] else {"below"}
                words = {"reaches", "reference"} if words == {"below"} and row["passes"] else words
                assert printed["Four-fifths"] in words | {"withheld"}
                if view == "tables" and not row["note"]:
                    known = table["pool"][table["note"] != "unknown"].to_dict()
                    stands = not row["passes"] and known[row["reference"]] >= min_size
                    if stands or min(known.values()) >= min_size:
                        assert printed["Four-fifths"] != "withheld"

    for name, table in result.tables.items():
        for label in table.index[table["pool"] < min_size]:
            assert label == "(missing)" or f"“{subgroup_name(label)}”" not in report.text
            assert isinstance(label, tuple) or label == "(missing)" or label not in report.text
        (verdict,) = [h for h in report.soup("h3") if h.text.startswith(f"By {name}:")]
        shown = report.sheet(f"Rates by {name}")
        flagged = shown["Four-fifths"].eq("below") | shown["Gap beyond luck"].str.startswith("yes")
        assert not flagged.any() or "warns" in verdict.parent["class"]


@pytest.mark.parametrize("seed", range(18))
def test_a_report_on_scores_agrees_with_its_audit(seed, written):
    data, options = messy(seed), ROLES | {"k": 0.3, "missing": "group", "adverse": seed % 2 == 1}
    result = audit(data, **options)
    intervals = result.intervals(draws=50)
    report = written(result, intervals=intervals, remedies=compare(data, **options))
    table, rounded = result.table, result.table["n"].min() < 5
    if "No verdict" in report.first:
        assert rounded and not {-1, 1} <= set(np.sign(table["change"][table["n"] >= 5]))
        return
    assert not (rounded and "Bounded pDEI" in report.sheet("Rules").index)
    large, sheet = table[table["n"] >= 5], report.sheet("Subgroups")
    assert sheet.index.tolist() == [subgroup_name(label) for label in large.index]
    for (name, printed), (_, row) in zip(sheet.iterrows(), large.iterrows(), strict=True):
        effect = "worse off" if row["hurt"] else "better off" if row["change"] else "no change"
        assert printed["Effect"] == ("no verdict" if "(missing)" in name else effect)
        assert printed["People"] == (to_five(row["n"]) if rounded else row["n"])
        chance = 0.3 * (1 + row["after"])
        assert printed["Chance with the quota"] == (
            rounded_rate(chance * row["n"], row["n"])
            if rounded
            else pytest.approx(chance, abs=6e-4)
        )
    everything = report.text + "".join(each.to_csv() for each in report.sheets.values())
    assert not [
        name for name in map(subgroup_name, table.index[table["n"] < 5]) if name in everything
    ]
    for label in intervals.index[intervals["finding"]]:
        assert re.search(f"For [^.]*“{subgroup_name(label)}”[^.]*more than luck", report.first)


def decisions(cells, **options):
    rows = [(s, j, y, n) for s, j, *ns in cells for y, n in zip((1, 0), ns, strict=True)]
    data = pd.DataFrame(rows, columns=["sex", "job", "hired", "n"])
    return audit_outcomes(data, outcome="hired", attributes="sex", counts="n", **options)


def test_the_page_is_the_same_whatever_became_of_a_small_group(written):
    large = [("f", "a", 41, 60), ("m", "a", 50, 49)]
    small = [("x", "a", 0, 1), ("x", "a", 1, 0), ("y", "a", 2, 0)]
    assert len({written(decisions([*large, each], strata="job")).text for each in small}) == 1


@pytest.mark.parametrize("men", [(25, 25), (1, 49), (0, 50)])
def test_a_verdict_within_jobs_that_rests_on_one_woman_is_withheld(men, written):
    sentences = set()
    for her in (1, 0), (0, 1):
        cells = [("f", "a", *her), ("m", "a", *men), ("f", "b", 20, 30)]
        report = written(decisions(cells, strata="job"))
        assert set(report.sheet("Added up by sex")["Gap beyond luck"]) == {"withheld"}
        within = re.findall(".*“job”.*", report.first)
        sentences.add((*within, report.sheets["Within by sex"].to_csv()))
    assert len(sentences) == 1


def test_a_hidden_leader_hides_no_warning_about_the_others(written):
    report = written(decisions([("f", "a", 2, 198), ("m", "a", 30, 170), ("x", "a", 4, 0)]))
    assert report.sheet("Rates by sex")["Four-fifths"].to_dict() == {"f": "below", "m": "withheld"}
    assert "not a pass" in report.first and "“f” is behind “m”" in report.first
    assert "“x”" not in report.text


def test_two_hires_are_not_called_none(written):
    report = written(decisions([("f", "a", 2, 25), ("m", "a", 30, 70), ("x", "a", 1, 0)]))
    assert report.sheet("Rates by sex")["Rate"].tolist() == ["under 3 people", 0.3]


def everything(report):
    return str(report.soup.main), [sheet.to_csv() for sheet in report.sheets.values()]


@pytest.mark.parametrize("strata", [None, "job"])
def test_nothing_shows_that_the_hidden_group_leads(sample, written, strata):
    data, pages = sample("hidden-leaders"), []
    for hired in True, False:
        data.loc[data["g"] == "X", "y"] = hired
        result = audit_outcomes(data, outcome="y", attributes="g", strata=strata)
        assert (result.tables["g"].loc["F", "reference"] == "X") == hired
        pages.append(everything(report := written(result)))
        assert "only a partial verdict" in report.first and "no warning" not in report.first
    assert pages[0] == pages[1]


def test_the_lone_applicants_page_fits_either_outcome(sample):
    assert not privacy.given_away(sample("lone-person").set_axis(["a", "b", "y"], axis=1))


def test_who_leads_does_not_give_a_lone_applicant_away(written):
    cells = {"FA": (27, 83), "FB": (19, 58), "MA": (30, 72), "MB": (27, 61), "XA": (1, 1)}
    rows = [(*name, i < chosen) for name, (chosen, n) in cells.items() for i in range(n)]
    data = pd.DataFrame(rows, columns=["a", "b", "y"])
    assert not privacy.given_away(data)
    chosen = audit_outcomes(data, outcome="y", attributes=["a", "b"], reference={"b": "B"})
    assert "four-fifths of the rate of “B”" in written(chosen).first


def test_the_lone_candidates_place_is_not_given_away(sample, written):
    data = sample("lone-person-quota")
    options = {"score": "x", "visible": "g", "hidden": "r", "seats": 9}
    report = written(audit(data, **options), remedies=compare(data, **options))
    assert "No verdict" in report.first and not report.soup("table")
    assert not privacy.given_away(data.set_axis(["a", "b", "x"], axis=1), seats=9)


def public(result):
    """The rounded counts and the verdicts of an audit of decisions, by plain pandas."""
    facts = [to_five(result.tables["a"]["pool"].sum())]
    for table in result.tables.values():
        shown = table[table["pool"] >= 5]
        facts += shown[["selected", "pool"]].map(to_five).to_dict("split").values()
        facts += [shown[name].tolist() for name in ("passes", "reference", "behind")]
    return facts


def public_scores(result):
    shown = result.table[result.table["n"] >= 5]
    places = (result.k * (1 + shown[["before", "after"]])).mul(shown["n"], axis=0)
    counts = [result.table["n"].sum(), *shown["n"], *places.to_numpy().ravel()]
    return [
        *map(to_five, counts),
        *np.sign(shown[["before", "after", "change"]]).to_numpy().ravel(),
    ]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("scored", [False, True])
@pytest.mark.once
def test_files_with_the_same_rounded_counts_and_verdicts_give_the_same_report(
    seed, scored, written
):
    rng = np.random.default_rng(seed)
    data, seats = privacy.simulated(rng, scored)
    facts = public_scores if scored else public
    first, compared = privacy.audited(data, seats), 0
    expected = everything(written(first))
    for _ in range(1000):
        other = privacy.audited(privacy.nearby(data, rng), seats)
        if facts(other) == facts(first) and repr(other) != repr(first):
            assert everything(written(other)) == expected
            if (compared := compared + 1) == 3:
                break
    assert compared == 3


def test_nothing_gives_a_persons_rank_or_score(written):
    scores = np.random.default_rng(0).permutation(110) * 1.37
    data = pd.DataFrame({"sex": ["f"] * 10 + ["m"] * 100, "race": ["A", "B"] * 55, "score": scores})
    options = ROLES | {"seats": 1}
    report = written(audit(data, **options), remedies=compare(data, **options))
    assert [panel.text for panel in report.soup.select(".panels strong")] == ["m, A", "m, B"]
    rules = report.sheet("Rules")
    assert set(rules["Change in average score"][rules["Places moved"] > 0]) == {"withheld"}
    assert "gap" not in "".join(rules.columns)
