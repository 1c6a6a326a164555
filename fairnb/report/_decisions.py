"""The report on decisions already made: who was selected, and how often."""

from typing import Any

import numpy as np
import pandas as pd

from fairnb.outcomes import Outcomes, _verdicts
from fairnb.outcomes._rates import ALONE, NOT_COMPARED, UNKNOWN
from fairnb.parity import FOUR_FIFTHS
from fairnb.report._document import Bars, Part, Sections, Table, percent
from fairnb.report._privacy import FEWEST_FOR_A_BAR, WITHHELD, Shield
from fairnb.wording import Verdict, quoted, subgroup_name

MOST_ON_PAGE = 60  # rows of a table by job
FIGURES = {"pool": "People", "selected": "Selected", "rate": "Rate", "ratio": "Ratio"}
FIGURES |= {"shortfall": "Shortfall", "p_value": "p-value"}
STYLES = {"Ratio": _verdicts.ratio_text, "Shortfall": ",.1f", "p-value": _verdicts.p_text}
KEY = (
    "Two questions are asked of each group. Is it selected at less than four-fifths (80%) of the "
    "rate of the best-placed group, very small groups aside? That is a common warning sign. And is "
    "its gap beyond luck: too large to put down to chance? A gap that luck could explain may still "
    "be real."
)
METHOD = [
    "A group's rate is the share of it that was selected, and its ratio is that rate over the "
    "reference's. Unless one was named, the reference has the highest rate. A group of under five "
    "people or 2% of the pool can be the reference only if its lead is beyond luck.",
    "A gap is beyond luck if the group is clearly behind any other. That allows for the number of "
    "comparisons: if all groups had equal chances, at most one report in twenty would claim a gap.",
]
EXACT_FIGURES = (
    "The shortfall is how many more of the group would have been selected at the overall rate. The "
    "p-value is the plain test against the reference (Fisher's, or Mantel and Haenszel's when "
    "added up). It makes no such allowance, so it can be small for a gap that is not beyond luck."
)
PARTIAL = (
    "That compares only the groups shown. Others are too small to show{}, and could be ahead or "
    "behind, so it is not a pass. Wherever they competed, a table says “withheld” unless it has a "
    "warning, whatever became of those people."
)
WITHIN = (
    "A group can have a lower rate overall only because more of its members tried where few are "
    "selected. So here people are compared only with others of the same “{0}”: first with the gaps "
    "added up, and then in each “{0}” alone, against its own reference."
)
LIMITS = [
    "It does not show why rates differ. Qualifications are not taken into account, so a gap is a "
    "reason to look closer and no proof of discrimination. Nor do equal rates prove that a process "
    "is fair: in a small group, a real gap can go unnoticed.",
]


def sections(result: Outcomes, shield: Shield) -> Sections:
    """The report's body."""
    chosen, people = result._totals
    opening = _verdicts.overall(chosen, people)
    if shield.rounds:
        opening = f"There are {shield.words(people)} people."
    elif chosen in (0, people):
        return {"In short": [opening]}
    if reading := _verdicts.reading(result._selected, shield.outcomes(result)):
        reading += " Any other outcome counts as not selected."
    within = f"Within each “{result.strata}”"
    body: Sections = {
        "In short": [f"{opening} The decision is in “{result.outcome}”. {reading}", KEY],
        "Selection rates": [],
        within: [WITHIN.format(result.strata)] * bool(result.strata),
        "How the verdicts were reached": [*METHOD, *[EXACT_FIGURES] * (not shield.rounds)],
    }
    styles = STYLES | {"Rate": percent(shield.rounds)}
    for name in result.tables:
        found = shield.breakdown(result, name)
        body["In short"].append(_verdict(found, result, shield))
        table = Table(f"Rates by {name}", f"Selection by {name}", _cells(found.pooled), styles)
        body["Selection rates"] += [*_bars(name, table.cells, shield.rounds), table]
        body[within] += _within(found, styles)
    return body


def _verdict(found: _verdicts.Breakdown, result: Outcomes, shield: Shield) -> Verdict:
    headline, sentences, warns = _verdicts.verdict(found)
    for table, where in [(found.pooled, ""), (found.added, f" within a “{found.strata}”")]:
        if table is not None and "partial" in table and table["partial"].any():
            sentences.append(PARTIAL.format(where))
            headline = headline.replace(_verdicts.ALL_CLEAR, "only a partial verdict")
            break
    if len(unknown := result._unknown(found.name)):
        named = unknown.index[unknown >= shield.min_size]
        sentences.append(_verdicts.not_compared(shield.words(unknown.sum()), named))
    return Verdict(headline, sentences, warns)


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    """Each group's verdicts in words, and whichever figures the table has."""
    cells = pd.DataFrame({"Group": map(subgroup_name, table.index)})
    partial = table.get("partial", False)
    if "passes" in table:
        rule = {
            "below": ~table["passes"].fillna(True).astype(bool),
            WITHHELD: partial,
            "no verdict": table["note"] != "",
            "reference": _verdicts.is_reference(table),
        }
        cells["Four-fifths"] = np.select([*rule.values()], [*rule], "reaches")
    luck = [
        table["beyond_luck"],
        table.get("overlap", 1) == 0,
        partial,
        table["note"].isin([UNKNOWN, ALONE]),
    ]
    behind = [f"yes, behind {quoted([rival])}" for rival in table["behind"]]
    cells["Gap beyond luck"] = np.select(luck, [behind, NOT_COMPARED, WITHHELD, "no verdict"], "no")
    if "p_value" in table:
        table = table.assign(p_value=table["p_value"].mask(_verdicts.is_reference(table)))
    figures = table.filter([*FIGURES]).dropna(axis=1, how="all").rename(columns=FIGURES)
    return cells.join(figures.reset_index(drop=True))


def _bars(name: str, cells: pd.DataFrame, rounded: bool) -> list[Part]:
    cells = cells[cells["Four-fifths"] != "no verdict"].set_index("Group")
    if len(cells) < 2 or cells["People"].min() < FEWEST_FOR_A_BAR * rounded:
        return []
    rule, rate = cells["Four-fifths"], cells["Rate"]
    shares = pd.DataFrame(
        {"below": rate.where(rule == "below"), "plain": rate.mask(rule == "below")}
    )
    # Beside rounded rates, the line could seem to contradict a verdict.
    line = float(FOUR_FIFTHS) * rate[rule == "reference"].sum() * (not rounded)
    caption = (
        f"Rates by {name}. Orange bars are below four-fifths{', the dashed line' * bool(line)}."
    )
    return [Bars(caption, shares, percent(rounded), line)]


def _within(found: _verdicts.Breakdown, styles: dict[str, Any]) -> list[Part]:
    name, _, strata, added, jobs = found
    if added is None or jobs is None:
        return []
    added = added[added["note"] != UNKNOWN].drop(columns=["pool", "selected"], errors="ignore")
    cells, titles = _cells(jobs.droplevel(0)), jobs.index.get_level_values(0)
    cells.insert(0, f"“{strata}”", [*map(str, titles)])
    each = Table(f"Within by {name}", f"By {name}, in each {strata}", cells, styles)
    if len(cells) > MOST_ON_PAGE:
        caption = (
            f"{each.caption}. The page lists any with a gap beyond luck, and the spreadsheet all."
        )
        each = each._replace(caption=caption, on_page=titles.isin(titles[jobs["beyond_luck"]]))
    caption = f"By {name}, added up within each {strata}"
    return [Table(f"Added up by {name}", caption, _cells(added), styles), each]
