"""The colour and shape model of Smirnov, Lemmerich and Strohmaier (2020), solved exactly."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from fairnb._common.arrays import Codes, Floats
from fairnb._common.columns import numbers
from fairnb._common.options import check_choice, check_whole, refuse_any
from fairnb._common.places import check_shares
from fairnb.selection import Quota, bias_of

COLORS, SHAPES = ["orange", "green"], ["circle", "star"]
SUBGROUPS = pd.MultiIndex(
    levels=[COLORS, SHAPES], codes=[[0, 0, 1, 1], [0, 1, 0, 1]], names=["color", "shape"]
)
IS_GREEN, IS_STAR = np.array(SUBGROUPS.codes)


@dataclass(frozen=True)
class Model:
    """An infinite pool in which true quality is standard normal in every subgroup.

    Selectors see ``perceived = quality − d_color·[green] − d_shape·[star]``. Half the pool has
    each colour and half each shape.

    The parameters and `k` may be arrays, which broadcast as in numpy. Results then have a row for
    each combination, labelled by the parameters that are arrays.

    Parameters
    ----------
    f : float
        The share of orange candidates who are stars, and of green ones who are circles. At 0.5
        the attributes are independent.
    d_color, d_shape : float
        The penalties for being green and for being a star, in standard deviations of quality.
        A negative penalty is a bonus.

    Examples
    --------
    >>> model = fairnb.Model(f=0.2, d_color=-0.5, d_shape=1.5)
    >>> model.bias(0.2, quota="color").round(2).tolist()
    [0.23, -0.93, 1.96, -0.49]
    >>> fairnb.Model(d_shape=[0, 1.5]).fairness(0.2).round(3).tolist()
    [-0.042, -0.218]
    >>> # With no quota, B takes a few lines of scipy. Find the cut-off that admits a
    >>> # share k, and then each subgroup's chance of clearing it.
    >>> from scipy.optimize import brentq
    >>> from scipy.stats import norm
    >>> share, mean = np.array([0.4, 0.1, 0.1, 0.4]), np.array([0, -1.5, 0.5, -1])
    >>> cut_off = brentq(lambda t: share @ norm.sf(t, mean) - 0.2, -10, 10)
    >>> (norm.sf(cut_off, mean) / 0.2 - 1).round(2).tolist()
    [0.52, -0.89, 1.48, -0.67]
    >>> model.bias(0.2).round(2).tolist()
    [0.52, -0.89, 1.48, -0.67]
    """

    f: ArrayLike = 0.2
    d_color: ArrayLike = -0.5
    d_shape: ArrayLike = 1.5

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if np.asarray(value).dtype.kind not in "iuf" or not np.isfinite(value).all():
                raise ValueError(f"{name} must be a finite number or an array of them: {value!r}.")
        f = np.asarray(self.f, dtype=float)
        if ((f <= 0) | (f >= 1)).any():
            raise ValueError(f"f is a share strictly between 0 and 1, not {self.f!r}.")

    def cutoffs(self, k: ArrayLike, quota: Quota = None) -> Any:
        """The perceived quality that each subgroup needs for a place, laid out as in `bias`."""
        return self._label(self._solve(k, quota)[-1], k, "cutoff")

    def bias(self, k: ArrayLike, quota: Quota = None) -> Any:
        """Each subgroup's representation bias, B = (1 − Φ(cut-off + penalty)) / k − 1.

        `quota` is None, "color", "shape" or ["color", "shape"]. The result is a Series by colour
        and shape; for arrays of parameters, a DataFrame with those as its columns.
        """
        ks, _, penalty, cutoff = self._solve(k, quota)
        return self._label(_rounded(bias_of(ndtr(-cutoff - penalty), ks)), k, "bias")

    def fairness(self, k: ArrayLike, quota: Quota = None) -> Any:
        """:math:`F_k`: the mean true quality of those selected, minus that of the truly best.

        It is at most 0. The result is a float; for arrays of parameters, a Series.
        """
        ks, share, penalty, cutoff = self._solve(k, quota)
        gap = (share * _density(cutoff + penalty)).sum(axis=1) - _density(ndtri(ks[:, 0]))
        fairness, grid = _rounded(gap / ks[:, 0]), self._grid(k)
        return float(fairness[0]) if grid is None else pd.Series(fairness, grid, name="fairness")

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """`n` independent candidates: color, shape, quality and perceived."""
        if self._grid(1) is not None:
            raise ValueError("A sample comes from one model: give each parameter a single value.")
        n = check_whole("n", n, least=1)
        _, (share,), (penalty,) = self._subgroups(1)
        rng = np.random.default_rng(seed)
        subgroup, quality = rng.choice(4, size=n, p=share), rng.standard_normal(n)
        return pd.DataFrame(
            {
                "color": pd.Categorical.from_codes(IS_GREEN[subgroup], pd.Index(COLORS)),
                "shape": pd.Categorical.from_codes(IS_STAR[subgroup], pd.Index(SHAPES)),
                "quality": quality,
                "perceived": quality - penalty[subgroup],
            }
        )

    def _subgroups(self, k: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """k, and the subgroups' shares and penalties, with a row for each parameter setting."""
        indexes = [x.index for x in (*vars(self).values(), k) if isinstance(x, pd.Series)]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise ValueError("Parameters that are Series must have one index. Align them first.")
        values = np.broadcast_arrays(self.f, self.d_color, self.d_shape, check_shares(k))
        f, d_color, d_shape, ks = (value.reshape(-1, 1).astype(float) for value in values)
        share = np.where(IS_GREEN == IS_STAR, 1 - f, f) / 2
        return ks, share, d_color * IS_GREEN + d_shape * IS_STAR

    def _solve(self, k: ArrayLike, quota: Quota) -> tuple[Floats, Floats, Floats, Floats]:
        names = [quota] if isinstance(quota, str) else list(quota or [])
        if not set(names) <= {"color", "shape"}:
            raise ValueError(f"quota is None, 'color', 'shape' or a list of both, not {quota!r}.")
        ks, share, penalty = self._subgroups(k)
        contest = 2 * IS_GREEN * ("color" in names) + IS_STAR * ("shape" in names)
        return ks, share, penalty, _cutoffs(ks, share, -penalty, np.array(1.0), contest)

    def _grid(self, k: ArrayLike) -> pd.Index | None:
        given = vars(self) | {"k": k}
        values = dict(zip(given, np.broadcast_arrays(*given.values()), strict=True))
        varied = {name: values[name].ravel() for name in given if np.ndim(given[name])}
        return pd.DataFrame(varied).set_index(list(varied)).index if varied else None

    def _label(self, values: Floats, k: ArrayLike, name: str) -> pd.Series | pd.DataFrame:
        grid = self._grid(k)
        if grid is None:
            return pd.Series(values[0], SUBGROUPS, name=name)
        return pd.DataFrame(values, grid, SUBGROUPS)


def normal_curves(
    subgroups: pd.DataFrame, ks: ArrayLike, *, fit: Literal["paper", "subgroups"] = "paper"
) -> pd.DataFrame:
    """The bias curves that real subgroups would have if their scores were normal.

    Parameters
    ----------
    subgroups : DataFrame
        Columns ``n``, ``mean`` and ``sd``, indexed by the visible and the hidden attribute.
    ks : array-like
        The shares selected.
    fit : {"paper", "subgroups"}
        "paper" is our reading of the preprint's recipe: every subgroup gets the whole pool's
        spread, and each attribute shifts the mean by the gap between its groups' averages.
        "subgroups" gives each subgroup its own mean and spread.

    Returns
    -------
    DataFrame
        Tidy, like `Audit.curves`: k, the two attributes, ``before`` and ``after``.
    """
    check_choice("fit", fit, ["paper", "subgroups"])
    n, mean, sd = _check_subgroups(subgroups)
    visible, hidden = (pd.factorize(subgroups.index.get_level_values(i))[0] for i in (0, 1))
    if fit == "paper":
        overall = np.average(mean, weights=n)
        squares = (n - 1) * sd**2 + n * (mean - overall) ** 2
        sd = np.full(len(n), np.sqrt(squares.sum() / (n.sum() - 1)))
        by_visible, by_hidden = (
            (np.bincount(group, n * mean) / np.bincount(group, n))[group]
            for group in (visible, hidden)
        )
        mean = by_visible + by_hidden - overall
    if not (sd > 0).all():
        raise ValueError("A normal curve needs a spread above 0 in every subgroup.")

    k = check_shares(ks).reshape(-1, 1)
    before = ndtr((mean - _cutoffs(k, n, mean, sd, np.zeros_like(visible))) / sd)
    after = ndtr((mean - _cutoffs(k, n, mean, sd, visible)) / sd)
    curves = subgroups.index.to_frame(index=False)
    curves = pd.DataFrame({"k": k[:, 0]}).merge(curves, how="cross")
    return curves.assign(before=bias_of(before, k).ravel(), after=bias_of(after, k).ravel())


def _check_subgroups(subgroups: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    n, mean, sd = (numbers(subgroups, name) for name in ("n", "mean", "sd"))
    if subgroups.index.nlevels != 2:
        raise ValueError("Index the subgroups by two attributes: the visible, then the hidden.")
    sd = np.where(n == 1, 0, sd)  # pandas gives one person an SD of NaN
    bad = ~((n >= 1) & (sd >= 0)) | np.isnan(mean)
    way_out = "Give n in people (at least 1), not shares, and leave out empty subgroups."
    refuse_any(subgroups.index[bad], "{} subgroup(s) lack a mean, an sd or an n", way_out)
    return n, mean, sd


def _cutoffs(k: Floats, size: Floats, mean: Floats, sd: Floats, contest: Codes) -> Floats:
    """Each subgroup's cut-off, when a share k of its `contest` wins; a row for each setting."""
    k, size, mean, sd = np.broadcast_arrays(k, size, mean, sd)
    cutoff = np.empty(k.shape)
    for code in np.unique(contest):
        cutoff[:, contest == code] = _cutoff(*(x[:, contest == code] for x in (k, size, mean, sd)))
    return cutoff


def _cutoff(k: Floats, size: Floats, mean: Floats, sd: Floats) -> Floats:
    """The score above which a share k of a mixture of normals lies; a row for each mixture."""
    from scipy.optimize.elementwise import find_root  # slow to load, in a browser above all

    cutoff = np.full((len(k), 1), -np.inf)
    rows = np.flatnonzero(k[:, 0] < 1)

    def excess(t: Floats, row: Any) -> Floats:
        above = ndtr((mean[row] - t[:, None]) / sd[row])
        return np.asarray(np.average(above, weights=size[row], axis=1) - k[row, 0])

    # The mixture's cut-off lies between those that its parts would have alone.
    alone = (mean - sd * ndtri(k))[rows]
    if rows.size:
        bracket = (alone.min(axis=1) - sd[rows, 0], alone.max(axis=1) + sd[rows, 0])
        cutoff[rows, 0] = find_root(excess, bracket, args=(rows,), tolerances={"xatol": 1e-14}).x
    return cutoff


def _density(z: Floats) -> Floats:
    return np.asarray(np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))


def _rounded(values: Floats) -> Floats:
    # The root finder leaves about 1e-15 where the answer is exactly 0.
    return values.round(12) + 0.0
