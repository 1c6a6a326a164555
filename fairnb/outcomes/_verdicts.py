"""An audit's tables in plain words. A figure that a table lacks is not quoted."""

from typing import Any, NamedTuple

import pandas as pd

from fairnb.outcomes._rates import UNKNOWN
from fairnb.parity import FOUR_FIFTHS
from fairnb.wording import MOST_NAMED, Verdict, joined, quoted, written

CAUTION = "A gap in rates does not show its cause, and a real gap can hide in a small group."
ALL_CLEAR = "no warning sign"
UNNAMED = "the best-placed group"  # a table may give this as its reference


class Breakdown(NamedTuple):
    """All that an audit found by one attribute, or by their intersection."""

    name: str
    pooled: pd.DataFrame
    strata: str | None
    added: pd.DataFrame | None
    jobs: pd.DataFrame | None


def ratio_text(ratio: float) -> str:
    """A ratio to three places. One that fails is never rounded up to one that passes."""
    limit = float(FOUR_FIFTHS)
    return f"{min(ratio, limit - 0.001) if ratio < limit else ratio:,.3f}"


def p_text(p: float) -> str:
    """A p-value to two significant figures.

    >>> p_text(0.00153), p_text(0.232), p_text(1e-9)
    ('0.0015', '0.23', '< 0.001')
    """
    return "< 0.001" if p < 0.001 else f"{p:.{2 + (p < 0.1) + (p < 0.01)}f}"


def is_reference(table: pd.DataFrame) -> pd.Series:
    """Which row is the reference. Its p-value, against itself, is not worth printing."""
    return pd.Series([x == top for x, top in table["reference"].items()], table.index, bool)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """One of an audit's tables, rounded and labelled for people."""
    luck = table["beyond_luck"].astype(object).mask(table["note"] == UNKNOWN)
    notes = {"note": table["note"]} if (table["note"] != "").any() else {}
    table = table.assign(p_value=table["p_value"].mask(is_reference(table)), beyond_luck=luck)
    table = table.drop(columns=["reference", "behind", "note"]).assign(**notes)
    text = written(table, ",.1f", {"rate": ".1%", "ratio": ratio_text, "p_value": p_text})
    return text.rename(columns={"p_value": "p", "beyond_luck": "beyond luck"})


def overall(chosen: int, people: int) -> str:
    """How many people there were, and how many were selected."""
    if 0 < chosen < people:
        return f"{chosen:,} of {people:,} people were selected ({chosen / people:.1%})."
    who = "Everyone" if chosen else "Nobody"
    return f"{who} was selected ({chosen:,} of {people:,}), so nothing can be compared."


def reading(selected: list[Any], outcomes: pd.Index) -> str:
    """What was taken to mean selected. A second word for "hired" would change every verdict."""
    if selected == [1] and set(outcomes) <= {0, 1}:
        return ""
    others = quoted(label for label in outcomes if label not in selected)
    rest = f" Counted as not selected: {others}." * bool(others)
    return f"Counted as selected: {quoted(selected)}.{rest}"


def not_compared(count: str, groups: pd.Index) -> str:
    """How many people have no known group, and under which labels."""
    labels = f" ({quoted(groups)})" * (groups.nlevels == 1 and len(groups) > 0)
    return f"People whose group is unknown{labels}, and who are not compared: {count}."


def verdict(found: Breakdown) -> Verdict:
    """Whether any group is below four-fifths, and whether any gap is beyond luck."""
    table = found.pooled[found.pooled["note"] != UNKNOWN]
    if len(table) < 2:
        why = "There are not two known groups to compare. That is not a pass."
        return Verdict(f"By {found.name}: no verdict", [why], False)
    if (table["rate"] == 1).all():
        why = (
            "The rate is 100% in every group, so there is nothing to compare. If the file gives a "
            "label once for several rows, as a pivot table does, fill it down."
        )
        return Verdict(f"By {found.name}: no verdict", [why], False)

    below, clear = _below(table), table["beyond_luck"].any()
    opening = (
        f"{'Overall, ' * bool(found.strata)}{_four_fifths(table, below)} {_luck(table, below)}"
    )
    sentences = [opening[0].upper() + opening[1:]]
    if len(higher := table.index[table["ratio"] > 1]):
        sentences.append(
            f"{quoted(higher)} had a higher rate than the reference. That happens if a group "
            "is very small, or if another was named."
        )
    headline = ALL_CLEAR if table["reference"].notna().any() else "no verdict"
    headline = "a gap beyond luck" if clear else "below four-fifths" if len(below) else headline
    if found.added is not None and found.jobs is not None:
        added = found.added[found.added["note"] != UNKNOWN]
        sentences += _added_up(table, added, found.strata) + _each_job(found.jobs, found.strata)
        if not clear and (clear := added["beyond_luck"].any() or found.jobs["beyond_luck"].any()):
            headline = f"a gap beyond luck within “{found.strata}”"
        headline += " overall" * (headline == ALL_CLEAR)
    return Verdict(f"By {found.name}: {headline}", sentences, bool(clear or len(below)))


def _below(table: pd.DataFrame) -> pd.DataFrame:
    return _shortest_first(table[~table["passes"].fillna(True)])


def _shortest_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("shortfall", ascending=False, kind="stable")


def _four_fifths(table: pd.DataFrame, below: pd.DataFrame) -> str:
    if (reference := table["reference"].iloc[0]) is None:
        return f"there is no four-fifths verdict ({table['note'].iloc[0]}). That is not a pass."
    who = reference if reference == UNNAMED else quoted([reference])
    standard = f"below four-fifths of the rate of {who}"
    if below.empty:
        return f"no group here falls {standard}."
    first, figures = below.iloc[0], ""
    if pd.notna(first["ratio"]):
        rates = f"{first['rate']:.1%} selected against {table['rate'].to_dict()[reference]:.1%}"
        figures = (
            f" ({'for the first, ' * (len(below) > 1)}{rates}, ratio {ratio_text(first.ratio)})"
        )
    return f"{quoted(below.index)} {'falls' if len(below) == 1 else 'fall'} {standard}{figures}."


def _luck(table: pd.DataFrame, below: pd.DataFrame) -> str:
    if table["beyond_luck"].any():
        return f"{_behind(table)}." + " Luck could explain the rest." * (
            not below.beyond_luck.all()
        )
    return "Luck could explain that." if len(below) else "No gap here is beyond luck."


def _behind(table: pd.DataFrame) -> str:
    rivals, phrases = table["behind"].dropna().to_dict(), []
    for rival in dict.fromkeys(rivals.values()):
        groups = [group for group, ahead in rivals.items() if ahead == rival]
        verb = "is" if len(groups) == 1 else "are"
        phrases.append(f"{quoted(groups)} {verb} behind {quoted([rival])}")
    return f"{joined(phrases, most=MOST_NAMED)} by more than luck would explain"


def _added_up(pooled: pd.DataFrame, added: pd.DataFrame, strata: str | None) -> list[str]:
    alike, met, sentences = f"people with the same “{strata}”", added["overlap"] > 0, []
    if met.any():
        gaps = _behind(added) if added["beyond_luck"].any() else "no gap is shown to be beyond luck"
        sentences.append(f"Comparing only {alike}, and adding up, {gaps}.")
    if len(apart := added.index[~met]):
        sentences.append(f"{quoted(apart)} shared no “{strata}” with others, so were not compared.")
    # Of two groups that mirror each other, name the one that looked short.
    if len(turned := added.index[(pooled["shortfall"] >= 1) & (added["shortfall"] <= -1)]):
        sentences.append(
            f"The answer reverses for {quoted(turned)}: behind overall, but ahead among {alike}."
        )
    return sentences


def _each_job(jobs: pd.DataFrame, strata: str | None) -> list[str]:
    def gap(row: Any) -> str:
        job, *group = row.Index
        words = f"{quoted([tuple(group)])} is behind {quoted([row.behind])} in {quoted([job])}"
        # Those figures are against the reference, which need not be the group that it is behind.
        if row.behind != row.reference or pd.isna(row.ratio):
            return words
        p = p_text(row.p_value)
        return f"{words} (ratio {ratio_text(row.ratio)}, p {'= ' * (p[0] != '<')}{p})"

    sentences, below = [], _below(jobs)
    if gaps := [*map(gap, _shortest_first(jobs[jobs["beyond_luck"]]).itertuples())]:
        sentences.append(f"Taking each “{strata}” alone, these are beyond luck: {joined(gaps)}.")
    if len(unclear := below.index[~below["beyond_luck"]]):
        who = joined((f"{quoted([x[1:]])} in {quoted(x[:1])}" for x in unclear), most=4)
        sentences.append(f"Below four-fifths, by a margin that luck could explain: {who}.")
    return sentences
