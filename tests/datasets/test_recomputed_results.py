"""What is stored is what the recipes give, from the publishers' files and the packages."""

import numpy as np
import pandas as pd
import pytest

import fairnb
from fairnb.datasets import load, original, results
from fairnb.datasets._recipes import pisa
from fairnb.datasets._storage import read_folder
from publishing.data import __main__ as rebuild
from tests.notebooks.edits import edited


@pytest.mark.parametrize(
    "case",
    [part for part in rebuild.PARTS if part not in ("bundled", "pisa_countries")],
)
def test_recomputed_equals_stored(originals, case, capsys):
    fresh, stored = results(case, recompute=True), results(case)
    assert "They all agree" in capsys.readouterr().out and repr(fresh) == repr(stored)
    assert fresh.facts.to_dict() == pytest.approx(stored.facts.to_dict(), rel=1e-7)
    for name in set(read_folder(rebuild.STORED / case)) - {"facts"}:
        pd.testing.assert_frame_equal(
            getattr(fresh, name), getattr(stored, name), rtol=1e-7, obj=name
        )


@pytest.mark.parametrize("case", ["compas_race", "pisa_russia"])
def test_any_k_is_audited_as_the_stored_ones_were(originals, case):
    fresh = results(case, recompute=True)
    fresh.curves = fresh.curves.query("k != 0.35")
    pd.testing.assert_frame_equal(fresh.at(0.35), results(case).at(0.35), rtol=1e-7)


@pytest.mark.once
def test_recomputed_countries_equal_stored(originals):
    """Every country's estimates, and one country's intervals: all of those take minutes."""
    rows, stored = original("pisa"), results("pisa_countries")
    assert pisa.large_enough(rows) == stored.countries["country"].unique().tolist()
    for country, table in stored.countries.groupby("country"):
        students = rows[rows["country"] == country]
        if country == "Ireland":
            fresh = pisa.one_country(students, 1 - 0.05 / stored.facts["looks"])
        else:
            fresh = fairnb.audit(students, "reading", "place", "status", k=0.2).table
        fresh = fresh.reset_index(drop=True)
        pd.testing.assert_frame_equal(fresh, table[fresh.columns].reset_index(drop=True), rtol=1e-7)


def test_the_real_compas_rows_give_the_known_audit(originals):
    rows = original("compas")
    assert list(rows) == ["score", "sex", "race", "person"]
    men = fairnb.audit(rows, "score", "sex", "race", k=0.2).table.loc["Men", "Other"]
    assert men[["before", "after"]].tolist() == pytest.approx([-0.4413, -0.5217], abs=5e-5)


@pytest.mark.once
def test_the_reserves_chapters_own_lines_give_the_stored_results(originals):
    edits = {"RECOMPUTE = False": "RECOMPUTE = True"}
    names = edited(15, edits, skip=["every-size", "minimum-or-addition"]).names
    assert names["yours"].tolist() == names["whole"].tolist()
    assert list(names["gujarat"].rows) == ["marks", "category", "gender"]


def test_citations_and_their_logs_give_the_same_audit(originals):
    rows = original("sysconf").assign(log=lambda rows: np.log1p(rows["citations"]))
    counts, logs = (
        fairnb.audit(rows, x, "gender", "country", k=0.05) for x in ["citations", "log"]
    )
    pd.testing.assert_frame_equal(counts.curves(), logs.curves())


def test_printed_pools_are_those_of_bls_table_10(originals):
    table = pd.read_excel(originals / "cpsaat10-2023.xlsx", header=None, engine="openpyxl")
    everyone, *races = table[table[0].str.startswith("Total, 16", na=False)].to_numpy()
    women, men, total = everyone[[5, 3, 1]]
    expected = [*(race[1] for race in races), women, men, total]
    assert load("pdei_pools")["employed"].tolist() == expected


def test_rebuilding_gives_the_same_bytes_and_clears_stale_files(originals, tmp_path, monkeypatch):
    committed = read_folder(rebuild.STORED / "occupations")
    (tmp_path / "occupations").mkdir()
    (tmp_path / "occupations" / "stale.csv").write_text("a\n1\n")
    monkeypatch.setattr(rebuild, "STORED", tmp_path)
    rebuild.rebuild(["occupations"])
    assert read_folder(tmp_path / "occupations") == committed
