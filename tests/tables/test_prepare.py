import pandas as pd
import pytest

from fairnb import audit
from fairnb.report._privacy import Shield
from fairnb.tables import Note, prepare, read_table
from tests.tables.files import CLEAN, COLUMNS, PEOPLE, read, text, workbook


def people():
    table = pd.DataFrame(
        {
            "sex": ["Female"] * 8 + ["F"] * 6 + ["Male"] * 8 + ["Other"] * 2,
            "year": [2025, 2026] * 12,
            "hired": ["X", None, " "] * 8,
        },
        index=[7] * 24,
    )
    table.attrs["notes"] = [Note("Earlier", "note")]
    return table


def test_rows_are_kept_then_labels_joined_and_the_input_is_untouched(capsys):
    data = people()
    table = prepare(data, keep={"sex": ["F", "Female"]}, merge={"sex": {"F": "Female"}})
    assert table["sex"].tolist() == ["Female"] * 14
    assert data.equals(people()) and data.attrs == people().attrs
    assert table.attrs["notes"][0] == Note("Earlier", "note")
    assert capsys.readouterr().out.splitlines() == [
        "Kept the rows where “sex” is “Female” or “F”. Rows left out: 10.",
        "In “sex”, counted “F” as “Female”.",
    ]


@pytest.mark.parametrize("kind", [int, float, str, "Int64", "category"])
@pytest.mark.parametrize("year", [2026, "2026", 2026.0])
def test_a_number_matches_its_text(kind, year):
    data = people().astype({"year": kind})
    assert len(prepare(data, keep={"year": year})) == 12
    assert prepare(data, merge={"year": {"2025": year}})["year"].nunique() == 1


def test_none_means_blank_and_renames_do_not_chain():
    table = prepare(people(), merge={"hired": {None: "no"}, "year": {2025: 2026, 2026: 2025}})
    assert table["hired"].tolist() == ["X", "no", "no"] * 8
    assert table["year"].tolist() == [2026, 2025] * 12
    assert len(prepare(people(), keep={"hired": None})) == 16
    assert prepare(people(), merge={"sex": {"Other": None}})["sex"].isna().sum() == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": {"sex": "female"}}, "'sex' has 'female'. Choose from 'F', 'Female', 'Male'"),
        ({"merge": {"sex": {"f": "Female"}}}, "'sex' has 'f'"),
        ({"merge": {"sex": {None: "Other"}}}, "'sex' has None"),
        ({"keep": {"Sex": "F"}}, "no column 'Sex'"),
        ({"keep": {"sex": []}}, "No row has all"),
        ({"keep": ["sex"]}, "keep must be like"),
        ({"merge": {"F": "Female"}}, "merge must be like"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        prepare(people(), **options)


def test_a_description_quotes_nothing_rare():
    def described(**options):
        rows = prepare(people(), **options)
        return Shield(5).choice(rows.attrs["notes"][-1], rows, [1] * len(rows))

    assert described(keep={"sex": ["Female", "F", "Male"]}).endswith("out: fewer than 5.")
    assert "is a label too rare to name or “Male”" in described(keep={"sex": ["Other", "Male"]})
    assert "counted a label too rare to name as “Male”" in described(
        merge={"sex": {"Other": "Male"}}
    )
    assert "Rest" not in described(merge={"sex": {"Other": "Rest"}})
    # Six rows have "F", but only three of them are kept.
    assert "“F”" not in described(keep={"year": 2026}, merge={"sex": {"F": "Female"}})
    assert "“F”" not in described(keep={"year": 2026, "sex": "F"})


def scores(*cells, **options):
    rows = [
        [f"p{i}", "absent" if cell == "no show" else "sat", cell] for i, cell in enumerate(cells)
    ]
    upload = {"content": text([["id", "status", "Score"], *rows]).encode(), "name": "a.csv"}
    return read_table(upload, **options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["9", "10"], [9, 10]),
        (["$1,200", "$950"], [1200, 950]),
        (["7,5", "10"], [7.5, 10]),
        (["85%", "90%"], [0.85, 0.9]),
        (["1:23.4", "59.5"], [83.4, 59.5]),
    ],
)
def test_a_score_is_numeric_once_its_words_are_gone(cells, expected):
    data = scores(*cells, "no show")
    assert "merge={'Score': {'no show': None}}" in str(data.attrs["notes"][0])
    for options, rest in [
        ({"merge": {"Score": {"no show": None}}}, [float("nan")]),
        ({"merge": {"Score": {"no show": 0}}}, [0]),
        ({"keep": {"status": "sat"}}, []),
        ({"keep": {"Score": cells}}, []),
    ]:
        table = prepare(data, **options)
        assert table["Score"].dtype.kind in "if"
        assert table["Score"].tolist() == pytest.approx(expected + rest, nan_ok=True)
        assert table.attrs["source"] == "a.csv"
    assert data["Score"].tolist() == [*cells, "no show"]


def test_the_way_out_ends_in_an_audit():
    rows = [COLUMNS, *PEOPLE, ["Male", "NA", "no show"]]
    for content in (text(rows), workbook(Data=rows)):
        table = prepare(read(content), merge={"pay": {"no show": None}})
        found = audit(table, "pay", "gender", "region", seats=3, missing="drop")
        assert found.table.equals(audit(CLEAN, "pay", "gender", "region", seats=3).table)


def test_the_options_of_reading_still_hold():
    blank = {"Score": {"no show": None}}
    with pytest.raises(ValueError, match="decimal="):
        prepare(scores("1,209", "950", "no show"), merge=blank)
    assert prepare(scores("1,209", "no show", decimal=","), merge=blank)["Score"][0] == 1.209
    assert prepare(scores("1.10", "no show", as_text=["score"]), merge=blank)["Score"][0] == "1.10"
    assert prepare(scores("1", "ill", "no show"), merge=blank)["Score"][0] == "1"


@pytest.mark.parametrize(("other", "decimal"), [(7.5, None), ("7,5", None), (7.5, ",")])
def test_a_workbooks_own_numbers_are_never_taken_for_thousands(other, decimal):
    content = workbook(Data=[["id", "x"], ["a", 1.209], ["b", other], ["c", "no show"]])
    table = prepare(read(content, None, decimal=decimal), merge={"x": {"no show": 0}})
    assert table["x"].tolist() == [1.209, 7.5, 0]


def test_a_table_from_elsewhere_has_its_named_columns_read():
    data = pd.DataFrame({"x": ["$1,200", 5, "no show"], "year": ["1", "2", "2"]}, index=[7] * 3)
    table = prepare(data, merge={"x": {"no show": 0}, "year": {"1": "2"}})
    assert table.to_dict("list") == {"x": [1200, 5, 0], "year": ["2"] * 3}


def test_a_table_that_was_read_can_be_saved_with_its_record(tmp_path):
    scores("9", "10", "no show", as_text=["id"]).to_parquet(tmp_path / "saved.parquet")
    table = pd.read_parquet(tmp_path / "saved.parquet")
    assert prepare(table, merge={"Score": {"no show": 0}})["Score"].tolist() == [9, 10, 0]
