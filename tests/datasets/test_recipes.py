"""Each recipe on a small made-up file in the publisher's layout."""

import numpy as np
import pandas as pd
import pytest
import rdata

from fairnb.datasets import original, results
from fairnb.datasets._recipes import chicago
from fairnb.datasets._recipes.summaries import histogram


def saved(table, tmp_path):
    table.to_csv(tmp_path / "made-up.csv", index=False)
    return tmp_path / "made-up.csv"


def test_compas(tmp_path):
    columns = [
        "LastName",
        "Person_ID",
        "DisplayText",
        "Ethnic_Code_Text",
        "Sex_Code_Text",
        "RawScore",
    ]
    lines = [
        ("Madeup", 907, "Risk of Violence", "African-Am", "Male", -1.5),
        ("Madeup", 907, "Risk of Recidivism", "African-Am", "Male", 0.3),
        ("Madeup", 907, "Risk of Violence", "African-American", "Male", -1.0),
        ("Invented", 512, "Risk of Violence", "Asian", "Female", -2.0),
        ("Unreal", 333, "Risk of Violence", "Other", "Male", -3.0),
    ]
    rows = original("compas", path=saved(pd.DataFrame(lines, columns=columns), tmp_path))
    assert rows.values.tolist() == [
        [-1.5, "Men", "African-American", 1],
        [-1.0, "Men", "African-American", 1],
        [-2.0, "Women", "Other", 0],
    ]


@pytest.fixture
def staff():
    lines = [
        ("MADEUP,  JOHN Q", "F", 30.0),
        ("MADEUP JR, linda", "P", 15.0),
        ("LINDA, DAVID", "P", 12.0),
        ("MADEUP, SUSAN", "F", None),
        ("MADEUP, XQZT", "F", 20.0),
        ("MADEUP, CHRIS", "F", 20.0),
        ("JOHN", "F", 20.0),
    ]
    return pd.DataFrame(lines, columns=["Name", "Full or Part-Time", "Hourly Rate"])


def test_chicago_keeps_hourly_workers_with_a_sure_guess(staff, tmp_path):
    assert original("chicago_2020", path=saved(staff, tmp_path)).values.tolist() == [
        [30, "Men", "full-time"],
        [15, "Women", "part-time"],
        [12, "Men", "part-time"],
    ]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("Hourly Rate", "$20", "'Hourly Rate' of made-up.csv has 7 non-numeric values"),
        ("Hourly Rate", None, "None of 7 rows passes 'Has an hourly rate'"),
        ("Full or Part-Time", "Full", r"'Full or Part-Time' has 6 unknown .* \['F', 'P'\]"),
    ],
)
def test_a_recoded_column_is_refused(staff, tmp_path, column, value, message):
    with pytest.raises(ValueError, match=message):
        original("chicago_2020", path=saved(staff.assign(**{column: value}), tmp_path))


def test_ties_by_hand():
    rows = pd.DataFrame(
        {
            "hourly_rate": [9, 5, 5, 1],
            "gender": pd.Categorical(["Men", "Women", "Men", "Women"]),
            "hours": pd.Categorical(["full-time", "full-time", "part-time", "part-time"]),
        }
    )
    tie = chicago.biggest_tie(rows)
    assert tie["tied"].tolist() == [0, 1, 1, 0]
    assert tie[["k_from", "k_to"]].values.tolist() == [[0.25, 0.75]] * 4

    # The second of two places goes to the part-time man or the full-time woman.
    man = chicago.tie_breaks(rows, np.array([0.5])).query("gender == 'Men' & hours == 'part-time'")
    assert man["before"].to_dict() == {
        "shared": 0,
        "file order": -1,
        "men first": 1,
        "women first": -1,
    }


def test_pisa_joins_schools_within_countries_and_splits_at_their_own_medians(tmp_path):
    students = pd.DataFrame(
        {
            "country": ["AAA"] * 5 + ["BBB"] * 2,
            "school_id": ["00001", "00001", "00002", "00002", "00003", "00001", "00001"],
            "read": np.arange(7) * 100.0,
            "escs": [-1, 0, 1, np.nan, 9, 5, 6],
            "stu_wgt": 2.0,
        }
    )
    city, village = "Large city (more 1 000 000)", "Village (less 3 000)"
    schools = pd.DataFrame(
        {
            "CNT": ["AAA", "AAA", "BBB"],
            "COUNTRY": ["Aland ", "Aland ", "Bland "],
            "SCHOOLID": ["1", "2", "1"],
            "SC01Q01": [city, village, village],
        }
    ).astype("category")
    paths = [tmp_path / "students.rds", tmp_path / "schools.rda"]
    rdata.write_rds(paths[0], students.astype({"country": "category", "school_id": "category"}))
    rdata.write_rda(paths[1], {"school2003": schools})
    assert original("pisa", path=paths).drop(columns="town").values.tolist() == [
        ["Aland", 1, 0, "Large city", "low SES", 2],
        ["Aland", 1, 100, "Large city", "low SES", 2],
        ["Aland", 2, 200, "Smaller place", "high SES", 2],
        ["Bland", 1, 500, "Smaller place", "low SES", 2],
        ["Bland", 1, 600, "Smaller place", "high SES", 2],
    ]
    with pytest.raises(ValueError, match="students.rds.*schools.rda.*in that order"):
        original("pisa", path=paths[0])


def test_trec_is_split_at_the_median_of_its_complete_rows(tmp_path):
    pupils = {"school": list("aabbb"), "reading": [1, None, 3, 4, 5], "large_city": [1, 1, 0, 0, 0]}
    path = saved(pd.DataFrame(pupils | {"escs": [2, 9, 0, 1, 3], "weight": 1}), tmp_path)
    assert original("trec", path=path)[["place", "status"]].values.tolist() == [
        ["Large city", "high SES"],
        ["Smaller place", "low SES"],
        ["Smaller place", "low SES"],
        ["Smaller place", "high SES"],
    ]
    with pytest.raises(FileNotFoundError, match="trec.csv is not public.*path="):
        results("trec", recompute=True)


@pytest.fixture
def authors():
    known = pd.DataFrame(
        {
            "authfull": ["Madeup, John A.", "Madeup, Linda"] * 50,
            "cntry": ["usa", "usa", "gbr", "deu"] * 25,
            "nc9617": 10**6,
            "nc9617 (ns)": np.arange(1, 101),
        }
    )
    unusable = {"authfull": ["Madeup, J.A.", "Madeup, Linda"], "cntry": ["usa", None]}
    return pd.concat([known, pd.DataFrame(unusable | {"nc9617 (ns)": 5})])


def test_the_ioannidis_workbook_gives_the_same_tables_as_sysconf(authors, tmp_path):
    path = tmp_path / "career.xlsx"
    with pd.ExcelWriter(path) as workbook:
        pd.DataFrame({"key": ["notes"]}).to_excel(workbook, sheet_name="Key")
        authors.to_excel(workbook, sheet_name="Career", index=False)
    ours, sysconf = results("ioannidis", path=path), results("sysconf")

    assert repr(ours) == repr(sysconf)
    assert ours.facts.index.equals(sysconf.facts.index)
    assert ours.subgroups.index.equals(sysconf.subgroups.index)
    for name in set(vars(ours)) - {"facts", "_rows", "_roles"}:
        assert list(getattr(ours, name)) == list(getattr(sysconf, name))
    assert ours.steps["kept"].tolist() == [102, 101, 100, 100]
    assert ours.subgroups["median"].tolist() == [49, 51, 50, 52]
    assert ours.subgroups["log_mean"].iloc[0] == pytest.approx(np.log10(range(2, 101, 4)).mean())
    assert ours.facts["top_10_percent_share"] == pytest.approx(sum(range(91, 101)) / 5050)
    assert list(original("ioannidis", path=path)) == ["citations", "gender", "country"]


def test_another_edition_of_the_workbook_is_refused_by_name(authors, tmp_path):
    path = tmp_path / "career.xlsx"
    authors.to_excel(path, sheet_name="Data")
    with pytest.raises(ValueError, match="not an Excel workbook with a sheet 'Career'"):
        original("ioannidis", path=path)
    authors.rename(columns={"nc9617 (ns)": "nc9623 (ns)"}).to_excel(path, sheet_name="Career")
    with pytest.raises(ValueError, match=r"lacks the columns \['nc9617 \(ns\)'\]"):
        original("ioannidis", path=path)


@pytest.mark.parametrize("seed", range(20))
def test_a_histogram_loses_nobody(seed):
    rng = np.random.default_rng(seed)
    scores = rng.integers(-50, 50, 40) * 10.0 ** rng.integers(-2, 5)
    rows = pd.DataFrame({"x": scores, "a": rng.integers(2, size=40), "b": 0})
    table = histogram(rows, "x", ["a", "b"])
    assert table.groupby("a")["count"].sum().tolist() == np.bincount(rows["a"]).tolist()
    assert table["left"].nunique() <= 25
