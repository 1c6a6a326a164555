"""The selection with the highest total score that gives every group its minimum of places.

Within a subgroup the best always come first, so the only question is how many places each subgroup
gets. A linear programme answers it. Where several answers have the same total, the one with the
most even chances is taken: that is how ties stay shared across subgroups.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from fairnb._common.arrays import ROUNDING, Codes, Floats
from fairnb._common.places import Refusal
from fairnb._common.pool import Pool

# The solver's tolerances are absolute, so scores and head counts are rescaled to these sizes.
SCORE_RANGE = 1e6
POOL_SIZE = 1e5
TIED = 1e-6  # on that scale of scores: one part in 10¹² of their range
PIECES = 32  # how finely a run of blocks is cut when it lies at a cut-off


@dataclass(frozen=True)
class Blocks:
    """People who share a subgroup and a score, by subgroup and then best first."""

    subgroup: Codes
    score: Floats
    size: Floats
    least: Floats  # places that the block needs to fill its subgroup's floor


def allocate(
    pool: Pool, score: Floats, k: float, own: Floats, groups: Floats, floors: Floats
) -> Floats:
    """Each row's chance of a place. A high score wins, and no floor may exceed its group.

    `own` is each subgroup's floor. Each row of `groups` marks some that share one of the `floors`.
    """
    subgroup, people, places = pool.subgroups[0], pool.counts, k * pool.people
    order = np.lexsort([-score, subgroup])
    is_first = np.r_[True, (np.diff(subgroup[order]) != 0) | (np.diff(score[order]) != 0)]
    block, first = np.cumsum(is_first) - 1, order[is_first]
    size, owner = np.bincount(block, people[order]), subgroup[first]
    ahead = np.cumsum(size) - size
    ahead -= ahead[np.searchsorted(owner, owner)]
    least = np.clip(own[owner] - ahead, 0, size)

    unit = POOL_SIZE / size.sum()
    scaled = (score[first] - score.min()) / (np.ptp(score) or 1) * SCORE_RANGE
    blocks = Blocks(owner, scaled, size * unit, least * unit)
    # With the whole pool as one more group, every condition is a minimum; that one is exact too.
    members = np.vstack([groups, np.ones(len(own))])
    minimum = np.append(floors, places) * unit

    needed = _fewest_places(blocks, members[:-1], minimum[:-1]) / unit
    if needed > places * (1 + ROUNDING):
        raise Refusal(
            f"The floors cannot all be met: together they need {needed:,.6g} places, even with "
            f"everyone counted towards both of their groups, and there are {places:,.6g}. "
            "Lower a floor."
        )
    minimum[-1] = max(minimum[-1], needed * unit)
    taken, prices = _best_total(blocks, members, minimum)
    odds = _most_even(blocks, members, minimum, taken, prices)

    chances = np.empty(len(score))
    chances[order] = np.where(odds < ROUNDING, 0.0, np.where(odds > 1 - ROUNDING, 1.0, odds))[block]
    return chances


def _fewest_places(blocks: Blocks, members: Floats, minimum: Floats) -> float:
    bounds = np.column_stack([np.bincount(blocks.subgroup, x) for x in (blocks.least, blocks.size)])
    # Rounding can leave a floor a hair above the size of its whole group.
    minimum = np.minimum(minimum, members @ bounds[:, 1])
    each = np.ones(len(bounds))
    return float(scipy.optimize.linprog(each, A_ub=-members, b_ub=-minimum, bounds=bounds).fun)


def _best_total(blocks: Blocks, members: Floats, minimum: Floats) -> tuple[Floats, Floats]:
    """One best number of places for each block, and what each condition costs at the margin.

    A programme with a variable a block would be too slow. So neighbouring blocks are merged into
    runs at their mean score, and only the runs at a cut-off are cut finer. Once those are single
    blocks, the merging of the rest no longer affects the answer.
    """
    count = len(blocks.size)
    starts = np.flatnonzero(np.diff(blocks.subgroup, prepend=-1))
    while True:
        size, least, total = (
            np.add.reduceat(values, starts)
            for values in (blocks.size, blocks.least, blocks.size * blocks.score)
        )
        owner, lengths = blocks.subgroup[starts], np.diff(starts, append=count)
        conditions = scipy.sparse.csc_array(members)[:, owner]
        solution = scipy.optimize.linprog(
            -total / size,
            A_ub=-conditions[:-1],
            b_ub=-minimum[:-1],
            A_eq=conditions[-1:],
            b_eq=minimum[-1:],
            bounds=np.column_stack([least, size]),
            options={"presolve": False},
        )
        if not solution.success:
            raise ValueError(f"The solver found no selection: {solution.message}")

        # In each subgroup, the last run that has places and the first that has room.
        has_places, has_room = solution.x > ROUNDING * size, solution.x < (1 - ROUNDING) * size
        at_edge = np.diff(owner, prepend=-1, append=-1) != 0
        last_in = has_places & (at_edge[1:] | ~np.roll(has_places, -1))
        first_out = has_room & (at_edge[:-1] | ~np.roll(has_room, 1))
        coarse = (last_in | first_out) & (lengths > 1)
        if not coarse.any():
            prices = np.append(-solution.ineqlin.marginals, solution.eqlin.marginals)
            taken = np.repeat(solution.x / size, lengths) * blocks.size
            return taken.clip(blocks.least, blocks.size), prices
        cuts = starts[coarse, None] + lengths[coarse, None] * np.arange(PIECES) // PIECES
        starts = np.union1d(starts, cuts)


def _most_even(
    blocks: Blocks, members: Floats, minimum: Floats, taken: Floats, prices: Floats
) -> Floats:
    """Of all the best selections, the one whose chances have the least variance.

    The prices give each subgroup a cut-off score. A selection is a best one exactly when it differs
    from `taken` only in blocks at their cut-off, and gives nothing extra to a group with a price.
    """
    cut_off = -(prices @ members)[blocks.subgroup]
    tied = np.flatnonzero((np.abs(blocks.score - cut_off) < TIED) & (blocks.least < blocks.size))
    odds = taken / blocks.size
    if np.bincount(blocks.subgroup[tied]).max(initial=0) > 2:
        raise Refusal(
            "The scores at the cut-off differ by less than a trillionth of their whole range, so "
            "totals cannot be compared. Cap the extreme scores, or use logarithms or ranks."
        )
    if len(tied) < 2 or not taken[tied].any():
        return odds
    size, inside = blocks.size[tied], members[:, blocks.subgroup[tied]]
    now = inside @ taken[tied]
    exact = prices > TIED
    exact[-1] = True
    spare = np.where(exact, 0, members @ np.bincount(blocks.subgroup, taken) - minimum).clip(min=0)

    each = np.eye(len(tied))
    rows = np.vstack([each, -each, inside, -inside[exact]])
    limits = np.concatenate([blocks.least[tied], -size, now - spare, -now[exact]])
    # In these units, squared length is the sum of squared chances, and `taken` has length 1.
    unit = np.sqrt(size * (taken[tied] @ odds[tied]))
    odds[tied] = _shortest(rows * unit, limits) * unit / size
    return odds


def _shortest(rows: Floats, limits: Floats) -> Floats:
    """The shortest z with rows @ z >= limits, found by non-negative least squares on its dual."""
    lengths = np.linalg.norm(rows, axis=1)
    used = lengths > 0
    system = np.column_stack([rows, limits])[used].T / lengths[used]
    # Without this slack, rounding could make two conditions that just meet contradict each other.
    system[-1] -= 1e-14
    target = np.append(np.zeros(rows.shape[1]), 1)
    weights, _ = scipy.optimize.nnls(system, target, maxiter=100 * len(limits))
    residual = system @ weights - target
    # This entry is −1 / (1 + |z|²), and the caller already holds a solution of length 1.
    if residual[-1] > -0.499:
        raise ValueError("Rounding error kept the solver from sharing the tied places.")
    return np.asarray(-residual[:-1] / residual[-1])
