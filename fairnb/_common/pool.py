"""The one check that every table of candidates passes through."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairnb._common.arrays import Codes, Floats, Mask
from fairnb._common.columns import (
    check_spellings,
    check_table,
    column,
    encode,
    label_missing,
    level_ties,
    numbers,
    refuse,
)
from fairnb._common.counts import check_people
from fairnb._common.options import check_choice

Missing = Literal["raise", "drop", "group"]
NO_LABEL = (
    "Fill them in, or pass missing='drop' or missing='group'. If a label is given once for several "
    "rows, as in a pivot table, fill it down."
)


@dataclass(frozen=True)
class Pool:
    """Checked candidates as arrays, with one entry for each row that was kept."""

    kept: Mask  # which of the caller's rows these are
    score: Floats
    score_name: Hashable
    ascending: bool
    counts: Floats  # people in each row
    weights: Floats  # what each of those people counts for; averages 1
    codes: dict[Hashable, Codes]  # by attribute, each row's position in `labels`
    labels: dict[Hashable, pd.Index]
    missing_rows: int
    dropped: int  # people

    @cached_property
    def people(self) -> int:
        return round(self.counts.sum())

    @property
    def merit(self) -> Floats:
        """The score, turned so that high wins."""
        return -self.score if self.ascending else self.score

    @cached_property
    def subgroups(self) -> tuple[Codes, Any]:
        """The `groups` of all the attributes together."""
        return self.groups(list(self.codes))

    def total(self, values: Floats | float = 1.0, by: Hashable = None) -> pd.Series:
        """Add up a value for each person, by subgroup or by the groups of one attribute."""
        codes, labels = self.subgroups if by is None else self.groups([by])
        return pd.Series(np.bincount(codes, self.counts * values), labels)

    def by_row(self, values: NDArray[Any], index: pd.Index, name: str, fill: Any) -> pd.Series:
        """Values for the kept rows as a Series over all the caller's, with `fill` for the rest."""
        every_row = np.full(len(index), fill)
        every_row[self.kept] = values
        result = pd.Series(every_row, index=index, name=name)
        result.attrs["missing_rows"] = self.missing_rows
        return result

    def groups(self, attributes: Sequence[Hashable]) -> tuple[Codes, pd.Index]:
        """Number the combinations of `attributes` that occur, and return their labels too."""
        if not attributes:
            return np.zeros(len(self.score), dtype=np.intp), pd.Index(["everyone"])
        if len(attributes) == 1:
            return self.codes[attributes[0]], self.labels[attributes[0]]
        sizes = [len(self.labels[name]) for name in attributes]
        combined = np.ravel_multi_index([self.codes[name] for name in attributes], sizes)
        group, present = pd.factorize(combined, sort=True)
        return group, pd.MultiIndex(
            levels=[self.labels[name] for name in attributes],  # type: ignore[misc]
            codes=np.unravel_index(present, sizes),  # type: ignore[arg-type]
            names=list(attributes),
        )


def check_pool(
    data: pd.DataFrame,
    *,
    score: Hashable,
    attributes: Sequence[Hashable] = (),
    ascending: bool = False,
    counts: Hashable | None = None,
    survey_weights: Hashable | None = None,
    id: Hashable | None = None,
    missing: Missing = "raise",
    optional: Sequence[Hashable] = (),
) -> Pool:
    """Check a table of candidates and encode it. Nobody is dropped for a blank in `optional`."""
    check_choice("missing", missing, ["raise", "drop", "group"])
    if len(set(attributes)) < len(attributes):
        raise ValueError(f"The attributes {list(attributes)} repeat a column. Name different ones.")

    scores = level_ties(numbers(data, score))
    people = amounts(data, counts, whole=True)
    weights = amounts(data, survey_weights, whole=False)
    encoded = {name: encode(column(data, name)) for name in attributes}
    if counts is None and id is None:
        check_people(data, [score, *attributes, survey_weights])

    # A row that stands for nobody is no candidate, so nothing can be missing from it.
    occupied = people > 0
    no_score = np.isnan(scores) & occupied
    if missing != "drop":
        refuse(data[score], no_score, "missing", "Fill them in, or pass missing='drop'.")
    touched = no_score
    for name, (codes, _) in encoded.items():
        if missing == "raise":
            refuse(data[name], (codes < 0) & occupied, "missing", NO_LABEL)
        if missing != "drop" or name not in optional:
            touched = touched | ((codes < 0) & occupied)

    kept = occupied & ~touched if missing == "drop" else occupied
    if not kept.any():
        raise ValueError(f"There are no candidates: none of the {len(data):,} rows can be used.")
    dropped = round(people[~kept].sum())
    if not kept.all():
        scores, people, weights = scores[kept], people[kept], weights[kept]
        encoded = {name: (codes[kept], labels) for name, (codes, labels) in encoded.items()}
    if survey_weights is not None:
        way_out = "Remove those rows if they stand for nobody."
        refuse(data[survey_weights][kept], weights == 0, "zero", way_out)
        weights = weights / np.average(weights, weights=people)

    used = {name: _levels_in_use(name, *pair, people.sum()) for name, pair in encoded.items()}
    return Pool(
        kept=kept,
        score=scores,
        score_name=score,
        ascending=ascending,
        counts=people,
        weights=weights,
        codes={name: pair[0] for name, pair in used.items()},
        labels={name: pair[1] for name, pair in used.items()},
        missing_rows=int(touched.sum()),
        dropped=dropped,
    )


def snapshot(data: pd.DataFrame) -> pd.DataFrame:
    """The table as it is now, whatever is done to it later. From pandas 3 that costs nothing."""
    return check_table(data).copy(deep=pd.__version__.startswith("2."))


def amounts(data: pd.DataFrame, name: Hashable | None, *, whole: bool) -> Floats:
    """A column of counts or of weights, or else ones."""
    if name is None:
        return np.broadcast_to(1.0, len(data))  # ones that take no memory
    values = numbers(data, name)
    zeros = f"If a blank means 0, use fairnb.tables.prepare(data, merge={ {name: {None: 0}} })."
    way_out = f"{zeros * whole} Fill in any that is unknown, or remove its row.".strip()
    refuse(data[name], np.isnan(values), "missing", way_out)
    refuse(data[name], values < 0, "negative", "Correct or remove those rows.")
    if whole:
        way_out = "Counts are whole numbers of people; for weights, use survey_weights."
        refuse(data[name], values % 1 != 0, "fractional", way_out)
    return values


def _levels_in_use(
    name: Hashable, codes: Codes, labels: pd.Index, people: float
) -> tuple[Codes, pd.Index]:
    codes, labels = label_missing(name, codes, labels)
    used = np.bincount(codes, minlength=len(labels)) > 0
    if not used.all():
        codes, labels = (np.cumsum(used) - 1)[codes], labels[used]
    # Nearly one value a person, or very many values of a few people each: not groups.
    per_level = people / len(labels)
    if (len(labels) > 8 and per_level < 2) or (len(labels) > 50 and per_level < 5):
        raise ValueError(
            f"Column {name!r} has {len(labels):,} different values for {people:,.0f} people, so it "
            "looks like an ID or a measurement. Choose a column of groups, or bin it with pd.cut."
        )
    check_spellings(name, labels)
    return codes, labels.rename(name)
