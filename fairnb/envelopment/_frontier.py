"""The solver behind `fairnb.dea`, on plain arrays with a row a unit.

A unit's score is the largest (u.y + w) / (v.x) over the weights v, u >= 0 under which no unit
scores above 1; the offset w is 0 under constant returns. `_vertices` scores all units at once where
it can, and each unit that it leaves gets a linear programme of its own.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from fairnb._common.arrays import Codes, Floats, Mask
from fairnb._common.progress import with_bar
from fairnb.envelopment import _vertices

TOLERANCE = 1e-9  # scores this close, in proportion to their size, are one score
ACCURACY = 5e-7  # a linear programme's answer is refused unless it checks out to this

_ILL_CONDITIONED = (
    "DEA cannot be solved to six decimals on these numbers: within a column, some are about a "
    "billion times others, or differ only in their last digits. Correct the extreme rows, or round."
)


class Solution(NamedTuple):
    """One unit's optimum: its weights, and how much of each unit its benchmark holds."""

    score: float
    input_weights: Floats
    output_weights: Floats
    offset: float
    peers: Floats


def distinct(x: Floats, y: Floats) -> tuple[Floats, Floats, Codes]:
    """Return the distinct units, by rising inputs then falling outputs, and each row's place.

    Solving on these makes every result the same to the last bit in any row order.
    """
    place = np.zeros(len(x), dtype=np.intp)
    for column in np.vstack([x.T, -y.T]):
        rank = pd.factorize(column, sort=True)[0]
        place = pd.factorize(place * len(x) + rank, sort=True)[0] if place.any() else rank
        if place.max() == len(x) - 1:  # no ties are left for later columns to break
            break
    rows = np.empty(place.max() + 1, dtype=np.intp)
    rows[place] = np.arange(len(x))
    # numpy works across a few long columns far faster than along many short rows.
    return x.T.take(rows, axis=1).T, y.T.take(rows, axis=1).T, place


def scores(x: Floats, y: Floats, variable: bool) -> Floats:
    """Score the units that `distinct` returns."""
    found = _vertices.scores(x, y, variable)
    unsolved = np.flatnonzero(np.isnan(found))
    if len(unsolved):
        rivals = np.zeros(len(x), dtype=bool)
        for unit in with_bar(unsolved.tolist(), "DEA"):
            solution = solve_unit(x, y, variable, unit, rivals)
            found[unit] = solution.score
            rivals |= solution.peers > 0
    return _level_ties(found)


def without_slack(x: Floats, y: Floats, variable: bool, blend: Floats, frontier: Codes) -> Floats:
    """A blend of `frontier` units that wastes nothing: `blend` itself, unless another beats it."""
    if not blend.any():  # the benchmark of a unit with no output
        return blend
    costs = np.hstack([x, -y])
    own = blend @ costs
    scale = np.where(own != 0, np.abs(own), np.abs(costs).max(axis=0) + (costs == 0).all(axis=0))
    rivals, own = (costs[frontier] / scale).T, own / scale
    whole = {"A_eq": np.ones((1, len(frontier))), "b_eq": [1]} if variable else {}
    best = scipy.optimize.linprog(rivals.sum(axis=0), A_ub=rivals, b_ub=own, **whole)
    if not best.success or best.fun > own.sum() - 1e-6:
        return blend
    return np.bincount(frontier, best.x * (best.x > 1e-12), len(x)).astype(float)


def solve_unit(x: Floats, y: Floats, variable: bool, unit: int, rivals: Mask) -> Solution:
    """Solve one unit's linear programme, starting from the constraints of likely `rivals`.

    Only frontier units bind, so the rest are added only if the weights found put them above 1.
    """
    if not x[unit].all():
        return _solve_without_unused(x, y, variable, unit, rivals)
    # Measure everything against this unit, so that the solver sees numbers near 1.
    inputs = x / x[unit]
    least = inputs.min(axis=1, where=x > 0, initial=np.inf)
    size = inputs.max(axis=1) ** 0.5 * least**0.5
    origin = y[unit] if variable else np.zeros(y.shape[1])
    outputs = _vertices.difference(y, origin) / size[:, None]
    yields = y / inputs.max(axis=1, keepdims=True)  # if each unit had to live on this one's inputs
    attainable = np.where(yields.any(axis=0), yields.max(axis=0), 1.0)
    scale = np.array([_middle(gaps) for gaps in np.abs(outputs).T]) if variable else attainable
    rows = np.column_stack([-inputs / size[:, None], outputs / scale, variable / size])
    m, s = x.shape[1], y.shape[1]
    gain = np.r_[np.zeros(m), rows[unit, m:]]
    stretch = gain.max() or 1.0

    rivals = rivals.copy()
    rivals[[unit, *yields.argmax(axis=0)]] = True  # these keep the programme bounded
    while True:
        result = scipy.optimize.linprog(
            -gain / stretch,
            A_ub=rows[rivals],
            b_ub=np.zeros(rivals.sum()),
            A_eq=[np.r_[np.ones(m), np.zeros(s + 1)]],
            b_eq=[1.0],
            method="highs-ds",
            options={
                "presolve": False,
                "primal_feasibility_tolerance": TOLERANCE / 10,
                "dual_feasibility_tolerance": TOLERANCE / 10,
            },
        )
        if not result.success:
            raise ValueError(_ILL_CONDITIONED)
        weights = np.maximum(result.x, 0.0)
        # A rival costs nothing if all the weight is on inputs that it does not use.
        excess = rows @ weights / np.maximum(-(rows[:, :m] @ weights[:m]), least / size)
        above = np.flatnonzero(~rivals & (excess > TOLERANCE / 10))
        if not len(above):
            break
        rivals[above[np.argsort(-excess[above])[: m + s]]] = True

    peers = np.zeros(len(x))
    shares = -result.ineqlin.marginals
    peers[rivals] = np.where(shares > _vertices.NOISE, shares, 0.0) * stretch / size[rivals]
    # The weights prove that the score is no lower, and the peers that it is no higher.
    score = gain @ weights
    shortfall = (y[unit] - peers @ y) / attainable
    errors = np.r_[excess * score, peers @ inputs - score, shortfall]
    if not errors.max() <= ACCURACY:
        raise ValueError(_ILL_CONDITIONED)

    u = weights[m:-1] / scale
    offset = weights[-1] - u @ origin if variable else 0.0
    return Solution(score, weights[:m] / x[unit], u, offset, peers)


def _solve_without_unused(
    x: Floats, y: Floats, variable: bool, unit: int, rivals: Mask
) -> Solution:
    """An input that the unit does not use can be priced so high that all who use it drop out."""
    used = x[unit] > 0
    extra = x[:, ~used].sum(axis=1)
    alike = extra == 0
    own = solve_unit(x[alike][:, used], y[alike], variable, alike[:unit].sum(), rivals[alike])
    excess = y @ own.output_weights + own.offset - x[:, used] @ own.input_weights
    weights = np.full(x.shape[1], (excess[~alike] / extra[~alike]).max(initial=0))
    peers = np.zeros(len(x))
    weights[used], peers[alike] = own.input_weights, own.peers
    return own._replace(input_weights=weights, peers=peers)


def _middle(values: Floats) -> float:
    """Return the geometric middle of the range of the values that are not negligible, or 1."""
    positive = values[values > values.max() * TOLERANCE]
    return float(positive.min() ** 0.5 * positive.max() ** 0.5) if len(positive) else 1.0


def _level_ties(found: Floats) -> Floats:
    """Give scores that differ only by rounding error one value, and efficient units exactly 1."""
    found = np.where(found > 1 - TOLERANCE, 1.0, found)
    order = np.argsort(-found)[: np.count_nonzero(found > 0)]
    ranked = found[order]
    depth = -np.log(ranked) / TOLERANCE
    position = np.arange(len(ranked))

    def first_of_run(starts: Mask) -> Codes:
        return np.maximum.accumulate(np.where(starts, position, 0))

    # A long run of near neighbours is cut into pieces, so that no score moves far.
    after_gap = np.diff(depth, prepend=-np.inf) > 1
    piece = np.floor(depth - depth[first_of_run(after_gap)])
    ranked = ranked[first_of_run(after_gap | (np.diff(piece, prepend=0) != 0))]

    # Thirteen digits, so that 7/8 is 0.875 on every machine.
    digits = 10.0 ** np.minimum(12 - np.floor(np.log10(ranked)), 300)
    levelled = np.zeros(len(found))
    levelled[order] = np.round(ranked * digits) / digits
    return levelled
