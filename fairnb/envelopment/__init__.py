"""Data envelopment analysis (DEA), and the pDEI score that is built on it."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from fairnb._common.options import check_choice
from fairnb.envelopment import _frontier
from fairnb.envelopment._units import Units, check_disparity, match_rows, not_negative, refuse_cells


def dea(
    inputs: Units, outputs: Units, *, returns: Literal["constant", "variable"] = "constant"
) -> "Envelopment":
    r"""Score each unit by how much it yields for what it uses, under its own best weights.

    The result is an `Envelopment`, with ``efficiency``, ``weights(unit)`` and ``peers(unit)``.

    Parameters
    ----------
    inputs, outputs : DataFrame, Series or array
        A row a unit. Values are zero or more, and every unit uses some input. Two labelled tables
        are matched by label; an array is taken in the order given.
    returns : {"constant", "variable"}
        Returns to scale. "constant" is the CCR model. "variable" is the BCC model, which compares
        a unit only with blends of others whose amounts sum to 1.

    Notes
    -----
    The score is input-oriented: the share of its inputs that the unit would need on the frontier.
    Under constant returns (Charnes, Cooper and Rhodes, 1978), unit :math:`u` scores

    .. math:: \max_{\mu, \nu \ge 0} \frac{\mu \cdot y_u}{\nu \cdot x_u}

    over the weights under which no unit's ratio is above 1.

    Variable returns add an offset of either sign to each numerator. A weight may be zero, so a
    unit can score 1 although another beats it on some columns and equals it on the rest. Its
    ``peers`` then show that it is not efficient.

    Scores that agree to one part in a billion come back exactly equal, so that rounding error never
    breaks a tie. A unit with none of some input is measured only against others that have none.
    All units are scored at once where that is quicker than one linear programme each, as below.
    A long run shows a progress bar.

    Examples
    --------
    >>> x = pd.DataFrame({"staff": [2, 4, 5], "rent": [3, 2, 4]}, index=["A", "B", "C"])
    >>> y = pd.DataFrame({"sales": [8, 10, 5]}, index=x.index)
    >>> fairnb.dea(x, y).efficiency.round(3).to_dict()
    {'A': 1.0, 'B': 1.0, 'C': 0.339}
    >>> # C's score in plain scipy. The unknowns are the inputs' weights, then the
    >>> # outputs'.
    >>> from scipy.optimize import linprog
    >>> best = linprog(
    ...     c=[0, 0, *-y.loc["C"]],  # make C's weighted output as large as it can be
    ...     A_eq=[[*x.loc["C"], 0]], b_eq=[1],  # with its weighted input at 1
    ...     A_ub=np.hstack([-x, y]), b_ub=[0, 0, 0],  # and no unit's output above its input
    ... )
    >>> round(-best.fun, 3)
    0.339
    """
    check_choice("returns", returns, ["constant", "variable"])
    x = not_negative(inputs, "inputs")
    idle = ~x.to_numpy().any(axis=1, keepdims=True)
    way_out = "A unit that uses nothing has no finite ratio: correct those rows or leave them out."
    refuse_cells(x, np.broadcast_to(idle, x.shape), "inputs", "zero", way_out)
    y = not_negative(outputs, "outputs")
    x, y = match_rows(x, y, [inputs, outputs], "inputs and outputs")
    return Envelopment(_scores(x, y, returns == "variable", "efficiency"), returns, x, y)


def pdei(evaluations: Units, disparity: Units, max_boost: float | None = None) -> pd.Series:
    """Score candidates by DEA, with evaluations as outputs and disparate impact (DI) as inputs.

    A candidate from an under-represented group has a low DI, and so scores higher than another
    with the same evaluations (Du and Lee, "Workforce pDEI").

    Parameters
    ----------
    evaluations : DataFrame, Series or array
        A row a candidate and a column a rating, zero or more. The scale's zero affects the scores.
    disparity : DataFrame, Series or array
        A row a candidate and a column an attribute: the positive DI of the candidate's group.
    max_boost : float, optional
        A limit c >= 1 on what disparity can make up for: a candidate whose every evaluation is
        more than c times another's ranks above them. With 1 the score is DEA on the evaluations
        alone. The default sets no limit, as in the paper.

    Returns
    -------
    pandas.Series
        Scores from 0 to 1, under the labels and in the order of `evaluations`.

    Notes
    -----
    After `compress`, no candidate's weighted DI is more than c times another's. So if A's every
    evaluation is more than c times B's, A already beats B under B's own best weights. Scores within
    one part in a billion are made equal, so a margin over c as thin as that may give a tie.

    Examples
    --------
    >>> rating = pd.Series({"A": 8, "B": 6})
    >>> di = pd.Series({"A": 2.0, "B": 0.5})
    >>> fairnb.pdei(rating, di).round(2).to_dict()
    {'A': 0.33, 'B': 1.0}
    >>> fairnb.pdei(rating, di, max_boost=1.2).round(2).to_dict()
    {'A': 1.0, 'B': 0.9}
    >>> # With one rating and one DI, it is their ratio as a share of the best ratio:
    >>> (rating / di / (rating / di).max()).round(2).to_dict()
    {'A': 0.33, 'B': 1.0}
    """
    y = not_negative(evaluations, "evaluations")
    x = check_disparity(disparity)
    y, x = match_rows(y, x, [evaluations, disparity], "evaluations and disparity")
    return _scores(compress(x, max_boost), y, False, "pdei")


def compress(disparity: Units, max_boost: float | None) -> Any:
    r"""Shrink each DI column by a power, until its largest is at most `max_boost` times its least.

    Parameters
    ----------
    disparity : DataFrame, Series or array
        Positive DI values, a column an attribute. The result has the same shape and labels.
    max_boost : float or None
        The limit c, at least 1. A column already within it is left alone; None leaves all alone.

    Notes
    -----
    The power is :math:`\min(1, \log c / \log(\max / \min))`. It keeps the order of the groups,
    and keeps parity at 1.

    Examples
    --------
    >>> from fairnb.envelopment import compress
    >>> compress(pd.Series({"women": 0.25, "men": 4.0}), max_boost=4).round(6).to_dict()
    {'women': 0.5, 'men': 2.0}
    """
    if max_boost is not None and not (isinstance(max_boost, Real) and max_boost >= 1):
        raise ValueError(
            f"max_boost must be a number of at least 1, not {max_boost!r}. It is a ratio: "
            "give 1.2 to allow a boost of 20%, 1 for no boost, or None for no limit."
        )
    table = check_disparity(disparity)
    values = table.to_numpy().copy(order="F")
    for column in values.T:
        spread = column.max() / column.min()
        if max_boost is not None and spread > max_boost:
            column **= np.log(max_boost) / np.log(spread)
            # Rounding must not leave the spread a hair over the limit.
            ceiling = max(column.min(), np.nextafter(column.min() * max_boost, 0))
            np.minimum(column, ceiling, out=column)
    if isinstance(disparity, pd.DataFrame):
        return pd.DataFrame(values, index=table.index, columns=table.columns)
    if isinstance(disparity, pd.Series):
        return pd.Series(values[:, 0], index=table.index, name=disparity.name)
    return values.reshape(np.shape(disparity))


@dataclass(frozen=True, eq=False, repr=False)
class Envelopment:
    """What `dea` found: a score for every unit, and the reasons for any one of them.

    Attributes
    ----------
    efficiency : pandas.Series
        Each unit's score, from 0 to 1, under the caller's labels.
    returns : {"constant", "variable"}
        The returns to scale that were assumed.
    """

    efficiency: pd.Series
    returns: str
    _inputs: pd.DataFrame
    _outputs: pd.DataFrame

    def __repr__(self) -> str:
        best = (self.efficiency == 1).sum()
        return f"DEA, {self.returns} returns: {best} of {len(self._inputs)} units score 1"

    def weights(self, unit: Hashable) -> pd.Series:
        """Return the weights that show `unit`, a label in ``efficiency``, in its best light.

        Under them its inputs sum to 1, its outputs (plus the offset, under variable returns) sum
        to its score, and no unit scores above 1. Other weights may do as well: this is one choice.

        Returns
        -------
        pandas.Series
            Indexed by kind ("input", "output" and, under variable returns, "offset") and column.

        Examples
        --------
        >>> shops = pd.DataFrame({"staff": [2, 4], "sales": [8, 10]}, index=["A", "B"])
        >>> fairnb.dea(shops["staff"], shops["sales"]).weights("B")
        kind    column
        input   staff     0.2500
        output  sales     0.0625
        Name: weight, dtype: float64
        """
        solution = self._solve(self._position(unit))
        labels = [("input", name) for name in self._inputs.columns]
        labels += [("output", name) for name in self._outputs.columns]
        values = [*solution.input_weights, *solution.output_weights]
        if self.returns == "variable":
            labels.append(("offset", ""))
            values.append(solution.offset)
        index = pd.MultiIndex.from_tuples(labels, names=["kind", "column"])
        return pd.Series(values, index=index, name="weight")

    def peers(self, unit: Hashable) -> pd.Series:
        """Return the efficient units that `unit` is measured against, and how much of each.

        That blend yields at least the unit's outputs from at most its inputs times its score.
        Other blends may do as well: this is one choice. An efficient unit is its own peer. A unit
        that scores 1 but has slack, as when another does the same with less of one input, is not
        efficient, and has other peers. Identical peers share their part equally.

        Returns
        -------
        pandas.Series
            The positive amounts, by peer. Under variable returns they sum to 1.

        Examples
        --------
        >>> shops = pd.DataFrame({"staff": [2, 4], "sales": [8, 10]}, index=["A", "B"])
        >>> fairnb.dea(shops["staff"], shops["sales"]).peers("B")
        A    1.25
        Name: amount, dtype: float64
        """
        position = self._position(unit)
        x, y, place = _frontier.distinct(self._inputs.to_numpy(), self._outputs.to_numpy())
        itself = np.eye(1, len(x), place[position])[0]
        scores_1 = self.efficiency.iloc[position] == 1
        blend = itself if scores_1 else self._solve(position).peers
        frontier = np.unique(place[self.efficiency == 1])
        blend = _frontier.without_slack(x, y, self.returns == "variable", blend, frontier)
        if blend is itself:
            return pd.Series(1.0, index=self._inputs.index[[position]], name="amount")
        amounts = (blend / np.bincount(place))[place]
        return pd.Series(amounts, index=self._inputs.index, name="amount").loc[amounts > 0]

    def _position(self, unit: Hashable) -> int:
        labels = self._inputs.index.to_flat_index()
        matches = np.flatnonzero(labels.isin([unit]))
        if len(matches) != 1:
            raise ValueError(
                f"{len(matches)} units are labelled {unit!r}. Give a label that names exactly one "
                f"row; the labels begin {labels[:3].tolist()}."
            )
        return int(matches[0])

    def _solve(self, position: int) -> _frontier.Solution:
        x, y, place = _frontier.distinct(self._inputs.to_numpy(), self._outputs.to_numpy())
        no_rivals = np.zeros(len(x), dtype=bool)
        variable = self.returns == "variable"
        return _frontier.solve_unit(x, y, variable, place[position], no_rivals)


def _scores(x: pd.DataFrame, y: pd.DataFrame, variable: bool, name: str) -> pd.Series:
    inputs, outputs, place = _frontier.distinct(x.to_numpy(), y.to_numpy())
    return pd.Series(_frontier.scores(inputs, outputs, variable)[place], index=x.index, name=name)
