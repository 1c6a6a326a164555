"""An audit of decisions already made, for people who have outcomes but no scores."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from fairnb import wording
from fairnb._common.arrays import Codes
from fairnb._common.columns import column, encode, identities, is_unknown, with_flag
from fairnb._common.luck import LUCK
from fairnb._common.pool import Missing, Pool, amounts, check_pool, snapshot
from fairnb.outcomes import _checks, _rates, _verdicts
from fairnb.outcomes._verdicts import Breakdown
from fairnb.wording import quoted

__all__ = ["Outcomes", "audit_outcomes"]


def audit_outcomes(
    data: pd.DataFrame,
    *,
    outcome: str,
    attributes: str | Sequence[str],
    selected: Hashable | list[Any] = None,
    strata: str | None = None,
    reference: Mapping[str, Hashable] | None = None,
    counts: str | None = None,
    applicants: str | None = None,
    id: str | None = None,
    missing: Missing = "raise",
) -> "Outcomes":
    """Compare selection rates by each attribute, by their intersection, and within strata.

    Parameters
    ----------
    data : DataFrame
        A row for each candidate, or for several alike if `counts` is given.
    outcome : str
        The column that records the decision.
    attributes : str or list of str
        The columns whose groups are compared.
    selected : value or list of values, optional
        What in `outcome` means selected. Not needed for booleans or 0 and 1. The four-fifths rule
        takes selection to be a benefit, so name the favourable outcome.
    strata : str, optional
        A column, such as job, within which people competed. Pooling jobs can reverse the answer.
    reference : dict, optional
        The group to compare with, by attribute, as in ``{"sex": "Men"}``. The default is that of
        `impact_ratios`. If every attribute has one, their combination is the intersection's,
        provided that someone in it was selected.
    counts : str, optional
        As in `select`.
    applicants : str, optional
        For a table with a column of how many applied, which this names, and one of how many were
        selected, which is then the `outcome`.
    id : str, optional
        A column that names each candidate. Anyone who appears twice in a stratum is refused.
    missing : {"raise", "drop", "group"}
        "group" shows people with a blank label in a row of their own, which is never the reference
        and gets no verdict. "drop" leaves that row out, and also drops people with no outcome.
        Either way, a blank in one column removes nobody from the table of another. Blank outcomes
        are always refused if only one kind of outcome is filled in: say what they mean with
        `prepare`. A non-answer in English, such as "N/A", "Unknown" or "Prefer not to say", is
        never refused, and is otherwise treated as a blank label. "None" and "NA" are real labels.

    Examples
    --------
    >>> jobs = pd.DataFrame(
    ...     {"sex": list("ffmm"), "hired": ["yes", "no"] * 2, "n": [12, 28, 48, 32]}
    ... )
    >>> result = fairnb.audit_outcomes(
    ...     jobs, outcome="hired", selected="yes", attributes="sex", counts="n"
    ... )
    >>> result.tables["sex"][["ratio", "passes", "p_value", "beyond_luck", "shortfall"]].round(3)
         ratio  passes  p_value  beyond_luck  shortfall
    sex
    f      0.5   False    0.003         True        8.0
    m      1.0    True    1.000        False       -8.0
    >>> # The women's ratio and p-value in plain pandas and scipy:
    >>> from scipy.stats import fisher_exact
    >>> table = jobs.pivot(index="sex", columns="hired", values="n")
    >>> rate = table["yes"] / table.sum(axis=1)
    >>> print(rate["f"] / rate.max(), round(fisher_exact(table).pvalue, 3))
    0.5 0.003
    """
    names = list(attributes) if pd.api.types.is_list_like(attributes) else [attributes]
    layer = [] if strata is None else [strata]
    if not names or outcome in [*names, *layer]:
        raise ValueError("Name at least one attribute; neither it nor strata can be the outcome.")
    if applicants is not None:
        if counts is not None or selected is not None:
            raise ValueError(
                "With applicants=, the outcome is a count: omit counts= and selected=."
            )
        groups = [*names, *layer] if missing == "raise" else []
        data, counts = _checks.split_applicants(data, outcome, applicants, groups), applicants
    elif id is not None:
        identities(data, id, within=strata)
    else:
        _checks.check_rows(data, outcome, [*names, *layer], counts)
    yes = selected if selected is None or isinstance(selected, list) else [selected]
    flagged = with_flag(data, outcome, yes)
    if yes is not None:
        _checks.check_selected(column(data, outcome), yes)
    _checks.check_blanks(flagged[outcome][amounts(data, counts, whole=True) > 0], missing)
    if strata is not None:
        # Hundreds of small strata are no ID column, so the validator sees only which are missing.
        flagged[strata] = np.where(encode(column(data, strata))[0] < 0, np.nan, 0)

    options: dict[str, Any] = {"score": outcome, "counts": counts, "id": id}
    decided = check_pool(flagged, missing=missing, **options)
    options["missing"] = "raise" if missing == "raise" else "group"
    pool = check_pool(flagged.loc[decided.kept], attributes=[*names, *layer], **options)
    stratum, titles = np.zeros(len(pool.score), dtype=np.intp), pd.Index(["everyone"])
    if strata is not None:
        stratum, titles = _checks.check_strata(data.loc[decided.kept, strata], pool.people)
    breakdowns = [[name] for name in names] + ([names] if len(names) > 1 else [])
    tallies = {
        " × ".join(map(str, by)): _tally(pool, by, stratum, titles.rename(strata))
        for by in breakdowns
    }
    return Outcomes(
        outcome=outcome,
        attributes=names,  # type: ignore[arg-type]
        strata=strata,
        missing=missing,
        missing_rows=decided.missing_rows + pool.missing_rows,
        _tallies=tallies,
        _references=_checks.check_references(reference, names, tallies),
        _data=snapshot(data),
        _pool=decided,
        _selected=[1] if yes is None else yes,
    )


@dataclass(frozen=True, repr=False, eq=False)
class Outcomes:
    """The result of `audit_outcomes`. It prints as tables with a plain summary.

    `tables`, `by_stratum` and `stratified` are dicts of DataFrames. Their keys are each attribute
    and, if there are several, their intersection, named like ``"sex × race"``.

    In all of them, ``beyond_luck`` is true where a group is clearly behind *any* known group, and
    ``behind`` names the largest such group. An audit has a 5% allowance for false alarms. It is
    divided equally among these tables, and within each among the pairs of groups that it compares
    (Bonferroni's correction). So with equal chances, at most 5% of audits claim any gap.

    Attributes
    ----------
    outcome, attributes, strata
        The columns that were audited.
    missing : str
        How missing values were treated.
    missing_rows : int
        How many rows have one.
    """

    outcome: str
    attributes: list[str]
    strata: str | None
    missing: Missing
    missing_rows: int
    _tallies: dict[str, pd.DataFrame]  # selected and pool, by stratum and group
    _references: dict[str, Hashable]
    _data: pd.DataFrame
    _pool: Pool  # those who have an outcome
    _selected: list[Any]  # the outcomes that mean so

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """A row a group, with all strata pooled.

        ``selected``, ``pool``, ``rate``, ``ratio``, ``passes`` and ``reference`` are as in
        `impact_ratios`, except that there is no ratio or verdict unless some group is fit to be
        the reference; ``note`` then says why. ``p_value`` is from Fisher's two-sided exact test
        against the reference, with no allowance for the number of groups. ``shortfall`` is how
        many more of the group would be selected at the known groups' overall rate; a surplus is
        negative.
        """
        totals = {name: _rates.totals(tally)[0] for name, tally in self._tallies.items()}
        return {
            name: self._listed(_rates.compare(counts, self._level, self._references.get(name)))
            for name, counts in totals.items()
        }

    @cached_property
    def by_stratum(self) -> dict[str, pd.DataFrame]:
        """The columns of `tables` within each stratum, which has its own reference and rate."""
        return {
            name: self._listed(_rates.compare(tally, self._level, by_job=True))
            for name, tally in self._tallies.items()
            if self.strata is not None
        }

    @cached_property
    def stratified(self) -> dict[str, pd.DataFrame]:
        """A row a group, compared within strata and then added up.

        ``expected`` is the number selected if each stratum's own rate held for all its groups, and
        ``shortfall`` is that minus ``selected``. ``p_value`` is from the Mantel-Haenszel test, with
        continuity correction, against the ``reference`` of `tables`. ``compared`` counts the
        group's people in strata that hold the reference too; with none, ``note`` is "not compared".

        ``beyond_luck`` comes from the same test against each other group, confirmed by the exact
        one. ``overlap`` is how many people that verdict rests on: the smaller side of the pair in
        each stratum, added up, for the group in ``behind`` or else for the best-matched one.
        """
        references = {name: t["reference"].dropna().tolist() for name, t in self.tables.items()}
        return {
            name: self._listed(_rates.stratified(tally, self._level, [*references[name], None][0]))
            for name, tally in self._tallies.items()
            if self.strata is not None
        }

    @cached_property
    def summary(self) -> str:
        """The verdicts in plain words, with a line for each table."""
        chosen, people = self._totals
        opening = [_verdicts.overall(chosen, people)]
        opening.append(_verdicts.reading(self._selected, self._outcomes.index))
        if self._pool.dropped:
            opening.append(f"People with no outcome, dropped: {self._pool.dropped:,}.")
        lines = [" ".join(filter(None, opening))]
        for name in self.tables if 0 < chosen < people else []:
            headline, sentences, _ = _verdicts.verdict(self._breakdown(name))
            if len(unknown := self._unknown(name)):
                sentences.append(_verdicts.not_compared(f"{unknown.sum():,}", unknown.index))
            lines.append(f"{headline}. {' '.join(sentences)}")
        return "\n".join(lines + [_verdicts.CAUTION] * (len(lines) > 1))

    def __repr__(self) -> str:
        parts = [f"{title}\n{table.to_string()}" for title, table in self._readable()]
        return "\n\n".join([self.summary, *parts])

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(line)}</p>" for line in self.summary.split("\n")]
        for title, table in self._readable():
            parts += [f"<p><strong>{escape(title)}</strong></p>", wording.as_html(table)]
        return f'<div class="{wording.NOT_MATHS}">{"".join(parts)}</div>'

    def _readable(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for name, table in self.tables.items():
            reference = table["reference"].dropna()[:1]
            title = f"By {name}" + f", against {quoted(reference)}" * len(reference)
            yield title, _verdicts.readable(table)
            if self.strata is not None:
                added = self.stratified[name].drop(columns="overlap")
                yield f"{title}, added up within each {self.strata}", _verdicts.readable(added)

    def _breakdown(self, name: str) -> Breakdown:
        within = self.stratified.get(name), self.by_stratum.get(name)
        return Breakdown(name, self.tables[name], self.strata, *within)

    @property
    def _level(self) -> float:
        return LUCK / len(self._tallies) / (1 if self.strata is None else 3)

    def _listed(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["note"] != _rates.UNKNOWN] if self.missing == "drop" else table

    def _unknown(self, name: str) -> pd.Series:
        """The size of each of a table's groups that is unknown."""
        sizes = _rates.totals(self._tallies[name])[0]["pool"]
        return sizes.loc[[*map(is_unknown, sizes.index)]]

    @property
    def _totals(self) -> list[int]:
        """How many were selected, and how many there were."""
        return next(iter(self._tallies.values())).sum().tolist()

    @property
    def _outcomes(self) -> pd.Series:
        """The number of people with each outcome."""
        codes, labels = encode(self._data.loc[self._pool.kept, self.outcome])
        return pd.Series(np.bincount(codes, self._pool.counts), labels)


def _tally(pool: Pool, by: list[Any], stratum: Codes, titles: pd.Index) -> pd.DataFrame:
    people = pd.DataFrame({"selected": pool.score * pool.counts, "pool": pool.counts}).astype(int)
    tally = people.groupby([stratum, *(pool.codes[name] for name in by)]).sum()
    tally.index = pd.MultiIndex(
        levels=[titles, *(pool.labels[name] for name in by)],  # type: ignore[list-item]
        codes=[tally.index.get_level_values(i) for i in range(1 + len(by))],  # type: ignore[misc]
        names=[titles.name, *by],
    )
    return tally
