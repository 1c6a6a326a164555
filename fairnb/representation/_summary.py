"""What a quota does, in plain words, for the notebook and the report alike."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from fairnb._common.arrays import ROUNDING
from fairnb._common.columns import is_unknown
from fairnb.selection import chance_of
from fairnb.wording import MOST_NAMED, quoted, written

if TYPE_CHECKING:
    from fairnb.representation import Audit


def verdicts(result: "Audit") -> list[str]:
    """Which groups the places move between, and what that does to the subgroups that are behind."""
    table = result.table
    if table.index.get_level_values(0).nunique() < 2:
        return [f"There are not two groups of “{result.visible}”, so no quota can be judged."]
    opening = f"With {100 * result.k:.3g}% of this pool selected, a quota on “{result.visible}”"
    if not table["change"].any():
        return [f"{opening} changes no subgroup's chance."]
    places = round(table["seats_moved"].clip(lower=0).sum(), 6)
    amount = f"{places:,.{int(places % 1 > 0)}f} "
    sentences = moves(result, table, opening, amount)
    if len(table := known(table)):
        sentences += [*sides(table), _worst_start(result, table), *setbacks(table, result.adverse)]
    return sentences


def moves(result: "Audit", table: pd.DataFrame, subject: str, amount: str = "") -> list[str]:
    """Which groups lose places, and which gain. A group's subgroups never move opposite ways."""
    change = table["change"][_most_moved(table)].droplevel(1)
    down, up = change.index[change < 0].unique(), change.index[change > 0].unique()
    if result.adverse:
        burden = f"the burden of {amount}selections"
        return [f"{subject} shifts {burden} from {quoted(down)} onto {quoted(up)}."]
    places = "1 place" if amount == "1 " else f"{amount}places"
    cap = [capped(down)] * (result.targets is not None)
    return [f"{subject} moves {places} from {quoted(down)} to {quoted(up)}.", *cap]


def capped(groups: pd.Index) -> str:
    """The warning that targets take places away as well as give them."""
    they = "it wins" if len(groups) == 1 else "they win"
    return f"A target is also a cap: it holds {quoted(groups)} below what {they} on score."


def known(table: Any) -> Any:
    """The subgroups whose labels are known."""
    return table.loc[[not is_unknown(name) for name in table.index]]


def set_back(table: pd.DataFrame, adverse: bool, when: str = "before") -> pd.Series:
    """Who is hurt, and is on the wrong side of parity before the quota, or after it."""
    return table["hurt"] & (table[when] > 0 if adverse else table[when] < 0)


def named(table: pd.DataFrame, adverse: bool) -> pd.Series:
    """The subgroups that `verdicts` singles out."""
    return set_back(table, adverse, "after") | table.index.isin(_worst(table, adverse).index[:1])


def _worst(table: pd.DataFrame, adverse: bool) -> pd.DataFrame:
    """The rows that share the worst start: the most hurt first, and then the largest."""
    start = table["before"] if adverse else -table["before"]
    worst = table[start >= start.max() - ROUNDING]
    return worst.sort_values(["change", "n"], ascending=[not adverse, False])


def _most_moved(table: pd.DataFrame) -> pd.Index:
    return table["seats_moved"].abs().sort_values(ascending=False, kind="stable").index


def sides(table: pd.DataFrame) -> list[str]:
    """Who is worse off, and who is better off."""
    moved = table[table["change"] != 0]
    both = {"Worse off": moved[moved["hurt"]], "Better off": moved[~moved["hurt"]]}
    return [
        f"{side}: {quoted(_most_moved(rows), most=MOST_NAMED)}."
        for side, rows in both.items()
        if len(rows)
    ]


def _worst_start(result: "Audit", table: pd.DataFrame) -> str:
    worst = _worst(table, result.adverse)
    row, name = worst.iloc[0], quoted(worst.index[:1])
    extreme = "highest" if result.adverse else "lowest"
    start = f"With no quota, {name} {'has' if len(worst) == 1 else 'shares'} the {extreme} chance"
    verb = "does not change" if not row["change"] else "rises" if row["change"] > 0 else "falls"
    before, after = (f"{chance_of(row[x], result.k):.1%}" for x in ("before", "after"))
    return f"{start}, {before}. With the quota it {verb}{f' to {after}' * (before != after)}."


def setbacks(table: pd.DataFrame, adverse: bool) -> list[str]:
    """Who is set further back, and who is newly put behind."""
    behind, ends_behind = (set_back(table, adverse, when) for when in ("before", "after"))
    worse = "worse off than the pool as a whole"
    who = quoted(_most_moved(table[behind])) or "no subgroup here that was"
    sentences = [f"The quota sets back {who}{',' * bool(behind.any())} already {worse}."]
    if len(newly := table[ends_behind & ~behind]):
        sentences.append(f"It makes {quoted(_most_moved(newly))} {worse}.")
    return sentences


def luck(intervals: pd.DataFrame, adverse: bool) -> list[str]:
    """Whether the harms that `verdicts` singles out are clear in `Audit.intervals`."""
    rows = intervals[set_back(intervals, adverse, "after")]
    sign, end = (1, "low") if adverse else (-1, "high")
    already = set_back(rows, adverse)
    position = rows[f"before_{end}"].where(already, rows[f"after_{end}"])
    clear = rows["finding"].where(
        already, (sign * position > 0) & (sign * rows[f"change_{end}"] > 0)
    )
    verdicts = {
        "that is more than luck would explain": clear,
        "that is true of this pool, but might not be of the next": ~clear & position.notna(),
        "there are too few to judge whether that is luck": position.isna(),
    }
    return [f"For {quoted(rows.index[on])}, {words}." for words, on in verdicts.items() if on.any()]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """An audit's table, rounded and labelled for people."""
    headings = {"n": "people", "before": "B before", "after": "B after"}
    text = written(table.drop(columns="change"), "+.1%", {"seats_moved": "+,.1f"})
    return text.rename(columns=headings | {"seats_moved": "places moved"})
