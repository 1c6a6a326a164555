"""The tables that every audited case has. None gives a row or a count for a single score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairnb.datasets._recipes.sample import Sample, Tables
from fairnb.representation import Audit, audit

KS = np.array([1, 2, *range(5, 100, 5)]) / 100
MOST_BINS = 25
ROUND_WIDTHS = np.outer(10.0 ** np.arange(-4, 9), [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8]).ravel()


@dataclass(frozen=True)
class Roles:
    """What a case's columns mean to an audit."""

    score: str
    visible: str
    hidden: str
    adverse: bool = False
    cluster: str | None = None

    def audit(self, rows: pd.DataFrame, k: float = 0.2, weights: str | None = None) -> Audit:
        columns = self.score, self.visible, self.hidden
        return audit(rows, *columns, k=k, adverse=self.adverse, survey_weights=weights)


def summarise(sample: Sample, roles: Roles) -> Tables:
    """The steps, facts, subgroups, histogram and curves of one case."""
    from scipy.stats import pearsonr

    rows, score, visible, hidden = sample.rows, roles.score, roles.visible, roles.hidden
    # Level 0 of each attribute scores higher, so r > 0 means that the two go together.
    r, p = pearsonr(rows[visible].cat.codes, rows[hidden].cat.codes)
    facts = {"N": len(rows), "r": r, "p": p, "distinct_scores": rows[score].nunique()}
    scores = rows.groupby([visible, hidden], observed=True)[score]
    return {
        "steps": sample.steps,
        "facts": pd.DataFrame([facts]),
        "subgroups": pd.DataFrame({"n": scores.size(), "mean": scores.mean(), "sd": scores.std()}),
        "histogram": histogram(rows, score, [visible, hidden]),
        "curves": roles.audit(rows).intervals(roles.cluster, ks=KS, progress=False),
    }


def histogram(rows: pd.DataFrame, score: str, attributes: list[str]) -> pd.DataFrame:
    """Each subgroup's counts in equal bins. Round edges give away no one's own score."""
    low, high = rows[score].min(), rows[score].max()
    width = next(w for w in ROUND_WIDTHS if high // w - low // w < MOST_BINS)
    edges = (np.arange(low // width, high // width + 2) * width).round(9)
    bins = pd.DataFrame({"left": edges[:-1], "right": edges[1:]})
    parts = {
        subgroup: bins.assign(count=np.histogram(scores, edges)[0])
        for subgroup, scores in rows.groupby(attributes, observed=True)[score]
    }
    return pd.concat(parts, names=attributes).reset_index(attributes).reset_index(drop=True)
