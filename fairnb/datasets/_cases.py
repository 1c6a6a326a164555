"""The publishers' files as tidy rows, and the results that the book draws from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from fairnb._common.options import check_choice
from fairnb._common.progress import one_long_step
from fairnb.datasets._download import checksum, locate
from fairnb.datasets._recipes import bls, chicago, citations, compas, gujarat, pisa
from fairnb.datasets._recipes.sample import Sample, Tables
from fairnb.datasets._recipes.summaries import Roles, summarise
from fairnb.datasets._sources import SOURCES
from fairnb.datasets._storage import STORED, agree, from_text, read_folder, to_text, with_levels

Paths = str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class Case:
    """Which source a case reads and how, what it computes from the rows, and their roles."""

    source: str
    read: Callable[..., Sample]
    compute: Callable[[Sample], Tables]
    roles: Roles | None


quota_on_race = partial(summarise, roles=compas.BY_RACE)
read_russia = partial(pisa.read, country="Russian Federation")
CASES = {
    "compas_sex": Case("compas", compas.read, compas.quota_on_sex, compas.BY_SEX),
    "compas_race": Case("compas", compas.read, quota_on_race, compas.BY_RACE),
    "pisa_russia": Case("pisa", read_russia, pisa.analyse, pisa.ROLES),
    "pisa_countries": Case("pisa", pisa.read, pisa.every_country, pisa.ROLES),
    "trec": Case("trec", pisa.read_trec, pisa.analyse, pisa.ROLES),
    "chicago_2020": Case("chicago_2020", chicago.read, chicago.analyse, chicago.ROLES),
    "chicago_2026": Case("chicago_2026", chicago.read, chicago.analyse, chicago.ROLES),
    "sysconf": Case("sysconf", citations.read_sysconf, citations.analyse, citations.ROLES),
    "ioannidis": Case("ioannidis", citations.read_ioannidis, citations.analyse, citations.ROLES),
    "occupations": Case("bls", bls.read, bls.occupations, None),
    "gujarat": Case("gujarat", gujarat.read, gujarat.analyse, gujarat.ROLES),
}
NEVER_SEEN = ["trec", "ioannidis"]  # so nothing is stored for them
RECIPES = {case.source: case.read for case in CASES.values() if case.read is not read_russia}
INDEXED_BY_SUBGROUP = {"subgroups", "by_person", "sampling", "tie"}


class Results(SimpleNamespace):
    """A case's tables, as attributes. ``facts`` is a Series and the rest are DataFrames."""

    @property
    def rows(self) -> pd.DataFrame:
        """The rows from which the tables were just computed, with no person's name."""
        if self._rows is None:
            raise ValueError("Stored results have no rows. Set RECOMPUTE = True, and run again.")
        return self._rows

    def at(self, k: float) -> pd.DataFrame:
        """The audit at one k, as `Audit.intervals` gives it. With the rows, any k will do.

        Examples
        --------
        >>> table = fairnb.datasets.results("compas_sex").at(0.2)
        >>> round(table.loc[("Women", "African-American"), "seats_moved"])
        221
        """
        found = self.curves[np.isclose(self.curves["k"], k)]
        if not found.empty:
            return found.drop(columns="k").set_index(self.subgroups.index.names)
        if self._rows is None:
            raise ValueError(
                f"No results are stored at k={k!r}. Set RECOMPUTE = True for any k, or choose "
                f"from {self.curves['k'].unique().tolist()}."
            )
        table = self._roles.audit(self._rows, k).intervals(self._roles.cluster)
        return table.set_axis(self.subgroups.index)

    def __repr__(self) -> str:
        return f"Results({', '.join(name for name in vars(self) if name[0] != '_')})"


def original(name: str, *, download: bool = False, path: Paths | None = None) -> pd.DataFrame:
    """The rows that a recipe keeps from a publisher's file, with no person's name.

    The file is taken from the folder named by the environment variable ``FAIRNB_DATA``, or else
    from the download cache, and must match its checksum. If a download fails, a notebook shows a
    button that takes the file by upload, as it is.

    Parameters
    ----------
    name : str
        "compas", "pisa", "chicago_2020", "chicago_2026", "sysconf", "ioannidis", "trec", "bls"
        or "gujarat".
    download : bool
        Whether to fetch a file that is not on this machine.
    path : path or list of paths, optional
        Your own copy or a later edition, read with no checksum. PISA needs two files: the
        students and the schools.

    Raises
    ------
    FileNotFoundError
        If the file is not on this machine and `download` is false.
    ConnectionError
        If the download fails.
    ValueError
        If the checksum is wrong, or a column is missing or has changed.
    """
    check_choice("name", name, RECIPES)
    return RECIPES[name](*_files(name, download, path)).rows.reset_index(drop=True)


def files(name: str, *, download: bool = False) -> list[Path]:
    """The paths of a publisher's files, to read for yourself. They are found as in `original`."""
    check_choice("name", name, RECIPES)
    return _files(name, download, None)


def results(name: str, *, recompute: bool = False, path: Paths | None = None) -> Results:
    """What we computed from a publisher's file, whose rows the project may not hold.

    Every audited case has ``steps`` (records kept and dropped), ``facts``, ``subgroups``,
    ``histogram`` and ``curves`` (with 95% intervals); printing the result lists its other tables.

    Parameters
    ----------
    name : str
        The audited cases are "compas_sex", "compas_race", "pisa_russia", "chicago_2020",
        "chicago_2026", "sysconf", and with nothing stored "trec" and "ioannidis". The others
        are "pisa_countries", which takes minutes to recompute, "occupations" and "gujarat".
    recompute : bool
        False reads the copy that ``make data`` stored. True downloads the file if need be,
        computes the same tables, says whether they agree with that copy, and keeps the ``rows``.
    path : path or list of paths, optional
        Compute from your own copy of the file, as in `original`.

    Examples
    --------
    >>> compas = fairnb.datasets.results("compas_sex")
    >>> compas
    Results(by_person, curves, facts, histogram, steps, subgroups)
    >>> compas.facts["N"]
    16392
    """
    check_choice("name", name, CASES)
    case, rows, texts = CASES[name], None, read_folder(STORED / name)
    if recompute or path is not None:
        paths = _files(case.source, True, path)
        rows, fresh = _computed(name, *((each, checksum(each)) for each in paths))
        if texts:
            differ = [table for table in texts if not agree(fresh[table], texts[table])]
            verdict = f"These differ from the stored ones: {', '.join(differ)}"
            verdict = verdict if differ else "They all agree with the stored ones"
            print(f"{name}: computed {len(fresh)} tables from {len(rows):,} rows. {verdict}.")
        rows, texts = rows.reset_index(drop=True), fresh
    elif name in NEVER_SEEN:
        raise ValueError(
            f"No results are stored for {name!r}. Pass recompute=True, or path= to use a copy "
            "that you have."
        )
    tables = {table: _restore(table, texts[table], case.roles) for table in texts}
    return Results(**tables, _rows=rows, _roles=case.roles)


@cache
def _computed(name: str, *files: tuple[Path, str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Kept for as long as the files' checksums stay the same, so that a rerun is instant."""
    with one_long_step(f"Computing {name}", show=True):
        sample = CASES[name].read(*(path for path, _ in files))
        tables = CASES[name].compute(sample)
    # Passing through the stored form gives both routes the same digits and types.
    return sample.rows, {table: to_text(tables[table]) for table in sorted(tables)}


def _restore(name: str, text: str, roles: Roles | None) -> pd.DataFrame | pd.Series:
    attributes = [roles.visible, roles.hidden] if roles else []
    table = with_levels(from_text(text), attributes)
    if name == "facts":
        return table.astype(object).iloc[0].rename("value")
    if name in INDEXED_BY_SUBGROUP:
        return table.set_index(attributes)
    return table.set_index("occupation") if "occupation" in table else table


def _files(source: str, download: bool, path: Paths | None) -> list[Path]:
    files = SOURCES[source].files
    if path is None:
        return [locate(SOURCES[source], file, download=download) for file in files]
    paths = [path] if isinstance(path, str | Path) else path
    if len(paths) != len(files):
        names = [file.name for file in files]
        raise ValueError(f"path must give your copies of {names}, in that order, not {path!r}.")
    return [Path(each).expanduser() for each in paths]
