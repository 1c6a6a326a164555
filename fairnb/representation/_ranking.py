"""A pool sorted once, from which every subgroup's bias follows for any k."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairnb._common.arrays import Codes, Floats
from fairnb._common.pool import Pool
from fairnb.selection import bias_of, cut_off, running_total


@dataclass(frozen=True)
class Ranking:
    """Rows in order of `rank`, best first, each in one subgroup."""

    rank: Floats
    subgroup: Codes
    mass: Floats | None  # how much each row counts for, or None if all count for 1
    quota_group: Codes  # for each subgroup, the visible group that it belongs to
    targets: Floats | None

    @classmethod
    def of(cls, pool: Pool, targets: Floats | None) -> "Ranking":
        subgroup, labels = pool.subgroups
        order = np.argsort(rank := -pool.merit)
        plain = (pool.counts == 1).all() and (pool.weights == 1).all()
        mass = None if plain else (pool.counts * pool.weights)[order]
        # Codes of one byte stay in the processor's cache while they are put in order.
        subgroup = subgroup.astype(np.min_scalar_type(len(labels)))
        return cls(rank[order], subgroup[order], mass, labels.codes[0].astype(np.intp), targets)

    @cached_property
    def _contests(self) -> list[tuple[Codes, Floats, Codes]]:
        """The rows, ranks and subgroups of each quota group."""
        group = self.quota_group.astype(self.subgroup.dtype)[self.subgroup]
        members = [np.flatnonzero(group == code) for code in range(self.quota_group.max() + 1)]
        return [(rows, self.rank[rows], self.subgroup[rows]) for rows in members]

    def bias(self, ks: Floats, mass: Floats | None) -> tuple[Floats, Floats, Floats]:
        """B before and after the quota, by k and subgroup, and each subgroup's total `mass`.

        A subgroup with none gets NaN.
        """
        sizes = np.bincount(self.subgroup, mass).astype(float)
        shares = self.targets
        if shares is None:
            shares = np.bincount(self.quota_group, sizes) / sizes.sum()
        places = ks * sizes.sum()

        before = self._places_won(self.rank, self.subgroup, mass, places)
        after = np.zeros_like(before)
        for (rows, rank, subgroup), share in zip(self._contests, shares, strict=True):
            own_mass = None if mass is None else mass[rows]
            after += self._places_won(rank, subgroup, own_mass, places * share)
        sizes = np.where(sizes > 0, sizes, np.nan)
        return bias_of(before / sizes, ks[:, None]), bias_of(after / sizes, ks[:, None]), sizes

    def _places_won(
        self, rank: Floats, subgroup: Codes, mass: Floats | None, places: Floats
    ) -> Floats:
        filled = np.arange(len(rank) + 1.0) if mass is None else running_total(mass)
        start, stop, odds = cut_off(rank, filled, places)
        # One pass down the list gives each subgroup's running total at every cut-off.
        marks = np.unique(np.concatenate([[0], start, stop]))
        width, end = len(self.quota_group), marks[-1]
        cell = np.repeat(width * np.arange(1, len(marks)), np.diff(marks)) + subgroup[:end]
        passed = np.bincount(cell, None if mass is None else mass[:end], width * len(marks))
        running = passed.reshape(-1, width).cumsum(axis=0, dtype=float)
        above, through = running[marks.searchsorted(start)], running[marks.searchsorted(stop)]
        return above + odds[:, None] * (through - above)
