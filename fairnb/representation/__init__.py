"""What a quota on one attribute does to the subgroups of two."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairnb import wording
from fairnb._common.arrays import ROUNDING, without_noise
from fairnb._common.columns import column, identities, is_unknown
from fairnb._common.options import check_whole
from fairnb._common.places import Targets, check_shares, check_targets, share_selected
from fairnb._common.pool import Missing, Pool, check_pool, snapshot
from fairnb._common.progress import with_bar
from fairnb.representation import _bootstrap, _summary
from fairnb.representation._ranking import Ranking

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def audit(
    data: pd.DataFrame,
    score: str,
    visible: str,
    hidden: str,
    *,
    k: float | None = None,
    seats: int | None = None,
    targets: Targets | None = None,
    ascending: bool = False,
    counts: str | None = None,
    survey_weights: str | None = None,
    id: str | None = None,
    missing: Missing = "raise",
    adverse: bool = False,
) -> "Audit":
    """Compare each subgroup's representation with no quota and with a quota on `visible`.

    A subgroup's representation bias is B = (its chance of a place) / k − 1, after Smirnov,
    Lemmerich and Strohmaier (2020). Options not listed here are those of `select`.

    Parameters
    ----------
    visible : str
        The attribute that the quota is on.
    hidden : str
        The attribute that the quota ignores.
    id : str, optional
        A column that names each candidate. Anyone who appears twice is refused.
    adverse : bool
        True where being selected is a harm. The words, the plot and ``hurt`` follow it.

    Examples
    --------
    >>> pool = fairnb.Model(f=0.2, d_color=-0.5, d_shape=1.5).sample(10_000)
    >>> table = fairnb.audit(pool, "perceived", "color", "shape", k=0.2).table
    >>> table.index[table["paradox"]].tolist()
    [('orange', 'star')]
    >>> # The same B in plain pandas: select twice, and average the chances in each
    >>> # subgroup.
    >>> pool["before"] = fairnb.select(pool, "perceived", k=0.2)
    >>> pool["after"] = fairnb.select(pool, "perceived", k=0.2, quota="color")
    >>> chance = pool.groupby(["color", "shape"], observed=True)[["before", "after"]].mean()
    >>> np.allclose(chance / 0.2 - 1, table[["before", "after"]])
    True
    """
    data = snapshot(data)
    identities(data, id)
    pool = check_pool(
        data,
        score=score,
        attributes=[visible, hidden],
        ascending=ascending,
        counts=counts,
        survey_weights=survey_weights,
        id=id,
        missing=missing,
    )
    share = share_selected(k, seats, pool.people)
    shares = None
    if targets is not None:
        shares = check_targets(targets, pool.total(pool.weights, visible), share * pool.people)
        targets = dict(targets.items())
    # Sorting once, in place of selecting twice, serves every k and every resampled pool.
    options = share, targets, ascending, adverse, missing
    return Audit(score, visible, hidden, *options, data, pool, Ranking.of(pool, shares))


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """The result of `audit`. It prints as a table with a plain summary.

    Attributes
    ----------
    score, visible, hidden : str
        The columns that were audited.
    k : float
        The share of the pool that is selected.
    targets, ascending, adverse, missing
        The options that were given.
    """

    score: str
    visible: str
    hidden: str
    k: float
    targets: Targets | None
    ascending: bool
    adverse: bool
    missing: Missing
    _data: pd.DataFrame
    _pool: Pool
    _ranking: Ranking

    @property
    def missing_rows(self) -> int:
        """How many rows were dropped, or put in a group of their own."""
        return self._pool.missing_rows

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each subgroup that has anyone in it.

        ``n`` is its size; ``before`` and ``after`` are its bias B with no quota and with one, and
        ``change`` their difference; ``seats_moved`` is that change in places. ``paradox`` is true
        where B was below 0 and falls, and ``hurt`` where the change is bad for the subgroup.
        Both describe this pool only: see `intervals`. People whose group is unknown, as in
        `audit_outcomes`, are never said to show the paradox.
        """
        return self._table_at(self.k).droplevel(0)

    @property
    def summary(self) -> str:
        """The table in a few plain sentences."""
        return " ".join(_summary.verdicts(self))

    def curves(self, ks: ArrayLike | None = None) -> pd.DataFrame:
        """The rows of `table` for each of many k, as a tidy table.

        By default k runs from 1% to 99%, or as far as the targets can be filled.
        """
        if ks is None:
            percents = np.arange(1, 100) / 100
            fillable = percents[percents <= self._largest_k + ROUNDING]
            ks = fillable if fillable.size else [self.k]
        return self._tidy(self._table_at(ks))

    def intervals(
        self,
        cluster: str | None = None,
        level: float = 0.95,
        draws: int = 1000,
        seed: int = 0,
        *,
        ks: ArrayLike | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """`table` with bootstrap percentile intervals for ``before``, ``after`` and ``change``.

        Each draw resamples the pool and repeats both selections. An interval that the data cannot
        support is NaN. A subgroup needs 30 people, from 10 clusters if there are clusters. Then
        ``before`` and ``after`` each need five of them selected and five not, and ``change`` needs
        one of those two.

        ``finding`` is true where a known subgroup clearly starts behind and is clearly hurt: the
        intervals of both ``before`` and ``change`` lie below 0, or above 0 if selection is a harm.

        Parameters
        ----------
        cluster : str, optional
            A column, such as school, whose groups were sampled whole and so are resampled whole.
        level, draws, seed
            The confidence level, the number of resampled pools, and the seed that fixes them.
        ks : array-like, optional
            Give intervals at each of these k, laid out as in `curves`.
        progress : bool
            Whether a run of more than a few seconds shows a progress bar.
        """
        if not 0 < level < 1:
            raise ValueError(f"level is a share between 0 and 1, such as 0.95, not {level!r}.")
        needed = int(np.ceil(2 / (1 - level) - 1e-6))
        draws = check_whole(f"At level={level:g}, draws", draws, needed)
        table, pool, clusters = self._table_at(self.k if ks is None else ks), self._pool, None
        if cluster is not None:
            clusters = _bootstrap.check_clusters(column(self._data, cluster).loc[pool.kept])
        shares = table.index.unique(0).to_numpy()
        pools = _bootstrap.resampled(pool, self._ranking, clusters, shares, seed)
        biases = [next(pools) for _ in with_bar(range(draws), "Resampling", show=progress)]
        table = _bootstrap.with_bounds(table, pool, clusters, np.array(biases), level)
        if self.adverse:
            clear = (table["before_low"] > 0) & (table["change_low"] > 0)
        else:
            clear = (table["before_high"] < 0) & (table["change_high"] < 0)
        known = np.resize(self._known, len(table))
        table["finding"] = _summary.set_back(table, self.adverse) & clear & known
        return table.droplevel(0) if ks is None else self._tidy(table)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each subgroup's bias before and after the quota."""
        from fairnb import plots

        title = f"A quota on {self.visible}, with {100 * self.k:.3g}% selected"
        return plots.shift(self.table, title=title, adverse=self.adverse, ax=ax)

    def __repr__(self) -> str:
        return f"{_summary.readable(self.table).to_string()}\n\n{self._caption()}"

    def _repr_html_(self) -> str:
        return wording.as_html(_summary.readable(self.table), self._caption())

    @cached_property
    def _known(self) -> list[bool]:
        return [not is_unknown(label) for label in self._pool.subgroups[1]]

    @property
    def _largest_k(self) -> float:
        """The largest k at which every group can fill its target."""
        if (shares := self._ranking.targets) is None:
            return 1.0
        sizes = self._pool.total(self._pool.weights, self.visible)
        return 1 / float((shares * sizes.sum() / sizes).max())

    def _table_at(self, ks: ArrayLike) -> pd.DataFrame:
        """`table` at each distinct k, which is the first level of the index."""
        pool, shares = self._pool, pd.unique(check_shares(ks).ravel())
        if self.targets is not None:
            sizes = pool.total(pool.weights, self.visible)
            check_targets(self.targets, sizes, shares.max() * pool.people)
        before, after, mass = self._ranking.bias(shares, self._ranking.mass)
        before, after, change = map(without_noise, [before, after, after - before])
        people = mass if self._ranking.mass is None else pool.total()
        columns = {
            "n": np.tile(people, len(shares)).round().astype(int),
            "before": before,
            "after": after,
            "change": change,
            "seats_moved": change * np.outer(shares, mass),
            "paradox": (before < 0) & (change < 0) & self._known,
            "hurt": change > 0 if self.adverse else change < 0,
        }
        labels = pool.subgroups[1]
        which = np.repeat(range(len(shares)), len(labels))
        codes: Any = [which, *np.tile(labels.codes, len(shares))]
        index = pd.MultiIndex([list(shares), *labels.levels], codes, names=[None, *labels.names])
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)

    def _caption(self) -> str:
        return self.summary + wording.missing_note(self.missing_rows, self.missing)

    def _tidy(self, table: pd.DataFrame) -> pd.DataFrame:
        for name in (self.visible, self.hidden):
            if name == "k" or name in table.columns:
                raise ValueError(f"The result has its own column {name!r}. Rename that attribute.")
        return table.rename_axis(["k", self.visible, self.hidden]).reset_index()
