"""The package stays easy to find one's way round, and light to load."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import fairnb

PACKAGE = Path(fairnb.__file__).parent
MODULES = sorted(PACKAGE.rglob("*.py"))
AUDIT = """
import fairnb
pool = fairnb.datasets.load("nls")
fairnb.audit(pool, "score", "place", "family", k=0.2, counts="count").intervals(draws=50)
fairnb.datasets.results("sysconf")
fairnb.read_table({"content": b"a,b\\nx,1\\ny,2"})
"""
EXTRAS = ["gender_guesser", "platformdirs", "pyarrow", "rdata", "requests"]


def run(code, without=(), **options):
    hide = f"import sys; sys.modules.update(dict.fromkeys({list(without)}))\n"
    command = [sys.executable, "-c", hide + code]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_no_two_modules_or_classes_share_a_name():
    modules = [p.parent.name if p.stem == "__init__" else p.stem for p in MODULES]
    trees = [ast.parse(path.read_text("utf-8")) for path in MODULES]
    classes = [node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    counts = Counter(name.lstrip("_") for name in modules + classes)
    assert [name for name, count in counts.items() if count > 1] == []


def test_an_audit_loads_nothing_heavy():
    loaded = run(AUDIT + "print(*sys.modules)", check=True).stdout.split()
    assert "fairnb.tables" in loaded
    assert not {"IPython", "matplotlib", "requests", "rdata"} & set(loaded)
    assert not {"scipy.stats", "scipy.optimize", "scipy.spatial"} & set(loaded)


def test_an_audit_needs_no_extra():
    assert run(AUDIT, without=EXTRAS).stderr == ""


@pytest.mark.parametrize(
    ("call", "extra"),
    [
        ("read_table({'content': b'PAR1'})", "parquet"),
        ("datasets.files('compas')", "data"),
        ("datasets.original('pisa', path=['a.rds', 'b.rda'])", "data"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(call, extra, monkeypatch):
    monkeypatch.delenv("FAIRNB_DATA", raising=False)
    last = run(f"import fairnb; fairnb.{call}", without=EXTRAS).stderr.splitlines()[-1]
    assert last.startswith("ModuleNotFoundError") and f'pip install ".[{extra}]"' in last
