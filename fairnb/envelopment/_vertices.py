"""DEA scores for all units at once, from the vertices of the allowed weights.

The weights under which no unit scores above 1 form one polytope, the same for every unit, and each
unit's best weights are at one of its vertices. So we build it once, and each unit climbs its edges.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy

from fairnb._common.arrays import Codes, Floats
from fairnb._common.progress import one_long_step, with_bar

NOISE = 1e-13  # a bound on the rounding error in a vertex, whose weights sum to 1
SMALLEST = 1e-6  # a rescaled input below this leaves its ratio too few good digits
LEVEL = 1e-9  # an edge that changes a score by less than this share of it is level
MAX_WEIGHTS = 9  # vertices multiply with each weight
MAX_VERTICES = 800_000  # what Qhull can hold in about 1 GB
VERTICES_A_UNIT = 600  # Qhull finds about this many in the time of one linear programme
QUICK_VERTICES = 200_000  # and about this many in three seconds
STARTS = 128  # vertices tried as starting points
BLOCK = 50_000  # ratios worked out at a time, to stay in the processor's cache


class Polytope(NamedTuple):
    """A row a vertex: its weights on inputs and outputs, and the vertices one edge away."""

    v: Floats
    u: Floats  # under variable returns, the last column is the offset
    neighbours: Codes


def scores(x: Floats, y: Floats, variable: bool) -> Floats:
    """Score each unit, leaving NaN where this method would be too slow or too rough."""
    unsolved = np.full(len(x), np.nan)
    if x.shape[1] + y.shape[1] + variable > MAX_WEIGHTS:
        return unsolved
    # In sorted rows, many units follow one that beats them on every column: those cannot bind.
    unbeaten = np.r_[True, (x[1:] < x[:-1]).any(axis=1) | (y[1:] > y[:-1]).any(axis=1)]
    if not x.any(axis=0).all():
        return scores(x[:, x.any(axis=0)], y, variable)
    x, y = _rescale(x, y, variable)
    if x.min(where=x > 0, initial=1) < SMALLEST:
        return unsolved
    if x.shape[1] + y.shape[1] + variable == 2:  # a line segment, which Qhull does not take
        return y[:, 0]
    polytope = _polytope_within_reach(x[unbeaten], y[unbeaten], variable, units=len(x))
    if polytope is None:
        return unsolved

    if variable:
        y = np.column_stack([y, np.ones(len(y))])
    best = _best_vertex(x, y, polytope)
    cost = np.einsum("ij,ij->i", x, polytope.v.take(best, axis=0))
    worth = np.einsum("ij,ij->i", y, polytope.u.take(best, axis=0))
    return np.divide(worth, cost, out=unsolved, where=cost >= SMALLEST)


def difference(y: Floats, origin: Floats) -> Floats:
    """Subtract, so that 0.1 + 0.2 less 0.3 is 0 and rescaling cannot magnify the residue."""
    return np.where(np.abs(y - origin) > NOISE * origin, y - origin, 0.0)


def _rescale(x: Floats, y: Floats, variable: bool) -> tuple[Floats, Floats]:
    """Bring all values into [0, 1] by changes that alter no score."""
    x = x / x.max(axis=0)
    if variable:
        y = difference(y, y.min(axis=0))
    else:
        size = x.sum(axis=1, keepdims=True)
        x, y = x / size, y / size
    top = y.max(axis=0)
    return x, y / np.where(top > 0, top, 1.0)


def _polytope_within_reach(x: Floats, y: Floats, variable: bool, units: int) -> Polytope | None:
    """Build the polytope, unless growing samples foretell that it costs too much time or memory."""
    previous, foretold = 0, 0.0
    try:
        for stride in (4096, 512, 64, 8):
            if len(x) >= 30 * stride:
                count = len(_polytope(x[::stride], y[::stride], variable).v)
                # On a curved frontier, eight times the units give some 16 times the vertices.
                foretold = count * (count / previous if previous else 16)
                if foretold > min(MAX_VERTICES, VERTICES_A_UNIT * units):
                    return None
                previous = count
        with one_long_step("DEA: finding the frontier", show=foretold > QUICK_VERTICES):
            return _polytope(x, y, variable)
    except scipy.spatial.QhullError:
        return None


def _polytope(x: Floats, y: Floats, variable: bool) -> Polytope:
    m, s = x.shape[1], y.shape[1]
    # Each row a of `limits` says a . weights <= 0, and `inside` meets them all with room to spare.
    limits = np.vstack([np.hstack([-x, y]), -np.eye(m + s)])
    inside = np.r_[np.ones(m), np.full(s, 0.5 / s)] / (m + 0.5)
    if variable:
        # No useful offset is below -1, so a floor of -2 closes the polytope and costs nothing.
        limits = np.column_stack([limits, np.arange(len(limits)) < len(x)])
        limits = np.vstack([limits, np.r_[np.full(m + s, -2.0), -1.0]])
        inside = np.r_[inside, -1.0]

    # Only proportions matter, so let the first weight be 1 less the others (the offset aside).
    summed = np.arange(1, len(inside)) < m + s
    normals = limits[:, 1:] - limits[:, :1] * summed
    # Polar duality: each limit becomes a point, and each facet of their hull gives a vertex.
    hull = scipy.spatial.ConvexHull(normals / -(limits @ inside)[:, None])
    rest = inside[1:] - hull.equations[:, :-1] / hull.equations[:, -1:]
    weights = np.column_stack([1 - rest @ summed, rest])
    weights[np.abs(weights) < NOISE] = 0.0
    if variable:
        # The offset cancels digits. Leaning high makes a doubtful vertex win, and so be noticed.
        weights[:, -1] += NOISE / 100
    return Polytope(weights[:, :m].copy(), weights[:, m:].copy(), hull.neighbors)


def _best_vertex(x: Floats, y: Floats, polytope: Polytope) -> Codes:
    """Climb each unit along edges. On a ratio of linear functions, a strict peak is the top."""
    usable = np.flatnonzero(polytope.v.any(axis=1))  # with no weight on any input there is no ratio
    if len(usable) <= 2 * STARTS:
        return _best_of(usable, x, y, polytope)
    best = _best_of(usable[:: len(usable) // STARTS], x, y, polytope)
    # Column 0 is staying put.
    moves = np.column_stack([np.arange(len(polytope.v)), polytope.neighbours])
    on_plateau = np.zeros(len(x), dtype=bool)
    for climbers in _blocks(len(x), moves.shape[1]):
        while len(climbers):
            options = moves.take(best[climbers], axis=0)
            cost = np.einsum("ikj,ij->ki", polytope.v.take(options, axis=0), x[climbers], order="C")
            worth = np.einsum(
                "ikj,ij->ki", polytope.u.take(options, axis=0), y[climbers], order="C"
            )
            ratio = np.divide(worth, cost, out=np.full_like(cost, -np.inf), where=cost > 0)
            gain, level = ratio[1:].max(axis=0) - ratio[0], LEVEL * np.abs(ratio[0])
            on_plateau[climbers] = (np.abs(gain) <= level) & (ratio[0] < 1 - LEVEL / 2)
            best[climbers] = options[np.arange(len(options)), ratio.argmax(axis=0)]
            climbers = climbers[gain > level]

    # A level edge might lead on to a higher vertex, so those units try them all, unless at 1.
    if on_plateau.any():
        weights = np.hstack([polytope.v, polytope.u])[usable]
        different = usable[np.unique(weights, axis=0, return_index=True)[1]]
        best[on_plateau] = _best_of(different, x[on_plateau], y[on_plateau], polytope)
    return best


def _best_of(candidates: Codes, x: Floats, y: Floats, polytope: Polytope) -> Codes:
    v, u = polytope.v[candidates].T.copy(), polytope.u[candidates].T.copy()
    best = np.empty(len(x), dtype=np.intp)
    for rows in _blocks(len(x), len(candidates)):
        cost = x[rows] @ v
        ratio = np.divide(y[rows] @ u, cost, out=np.full_like(cost, -np.inf), where=cost > 0)
        best[rows] = candidates[ratio.argmax(axis=1)]
    return best


def _blocks(units: int, ratios_each: int) -> Iterable[Codes]:
    count = min(units, 1 + units * ratios_each // BLOCK)
    return with_bar(np.array_split(np.arange(units), count), "DEA", show=count > 50)
