"""Write up an audit, or a list of names, as a web page and a spreadsheet."""

import base64
import datetime
import os
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairnb._common.options import check_whole
from fairnb.outcomes import Outcomes
from fairnb.remedies import Comparison
from fairnb.report import _decisions, _files, _list, _quota
from fairnb.report._document import Sections
from fairnb.report._privacy import Shield
from fairnb.representation import Audit
from fairnb.tables._notes import Choice, Note
from fairnb.wording import NOT_MATHS

__all__ = ["Report", "write_list", "write_report"]

LAW = (
    "This is not legal advice, and not a bias audit under New York City's Local Law 144. Quotas "
    "and adjustments by group are required in some places and unlawful in others."
)
ROUNDED = (
    "To protect groups of fewer than {0} people, who are not shown, counts are rounded to the "
    "nearest 5, so 0 may stand for 1 or 2. Rates are worked out from the rounded counts, for "
    "groups of 25 or more, and finer figures are left out. In a group of a few dozen, that can "
    "move a rate by ten points or even reverse a gap. So go by the verdicts, which come from the "
    "exact counts. Whoever ran the audit can make a report that shows all."
)


def write_report(
    result: Audit | Outcomes,
    path: str | os.PathLike[str],
    *,
    intervals: pd.DataFrame | None = None,
    remedies: Comparison | None = None,
    title: str = "Who gets picked?",
    min_size: int = 5,
) -> "Report":
    """Save a self-contained HTML report, and its tables as an Excel workbook beside it.

    The report states the audit's own verdicts. It may withhold one, but never changes one.

    Parameters
    ----------
    result : Audit or Outcomes
        From `audit` or `audit_outcomes`. The report says what `read_table` and `prepare` did
        to the table behind it.
    path : str or Path
        Such as "report.html", which also writes "report.xlsx". Both are written, or neither. An
        earlier report is replaced if nobody has edited it, and any other file is refused.
    intervals : DataFrame, optional
        For an audit: ``result.intervals()``.
    remedies : Comparison, optional
        For an audit: `remedies.compare` with the same pool and options.
    title : str
        The report's heading.
    min_size : int, default 5
        The fewest people that a row may describe. 1 shows every group, with exact figures.

    Notes
    -----
    A group of fewer than `min_size` people is not named. If there is one, every number is a count
    rounded to the nearest 5, or is worked out from such counts. Rates are given only for groups of
    25 or more. Ratios, shortfalls, p-values, ranges, curves and pDEI are left out, and the default
    reference is not named. A warning about a group that is shown still stands. Any other
    verdict that could rest on the hidden people is withheld, with one fixed reason.

    That hinders working out a person's outcome, and cannot rule it out, so every report is headed
    as confidential. Chapter 14 gives the measured risk.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from fairnb.report import write_report
    >>> pool = fairnb.Model(f=0.2, d_color=-0.5, d_shape=1.5).sample(500)
    >>> result = fairnb.audit(pool, "perceived", "color", "shape", k=0.2)
    >>> with TemporaryDirectory() as folder:
    ...     [file.name for file in write_report(result, f"{folder}/report.html")]
    ['report.html', 'report.xlsx']
    """
    min_size = check_whole("min_size", min_size, least=1)
    if isinstance(result, Audit):
        shield = Shield(min_size, bool(result.table["n"].min() < min_size))
        body, limits = _quota.sections(result, intervals, remedies, shield), _quota.LIMITS
    elif not isinstance(result, Outcomes):
        raise ValueError(
            f"result must come from audit or audit_outcomes, not be a {type(result).__name__}. "
            "In a notebook, run the audit's cell first, and see that it ends with no error."
        )
    elif intervals is not None or remedies is not None:
        raise ValueError("intervals and remedies need scores, so they go only with an audit.")
    else:
        smallest = min(tally["pool"].min() for tally in result._tallies.values())
        shield = Shield(min_size, bool(smallest < min_size))
        body, limits = _decisions.sections(result, shield), _decisions.LIMITS
    rows, people = result._data.loc[result._pool.kept], result._pool.counts
    if people.sum() < min_size:
        raise ValueError(f"The whole pool is smaller than min_size={min_size}: none can be shown.")

    if result._pool.dropped:
        body["In short"].append(
            f"People left out for a blank: {shield.words(result._pool.dropped)}."
        )
    body["In short"] += [ROUNDED.format(min_size)] * shield.rounds
    body["What this report does not show"] = [*limits, LAW]
    report = _destination(path)
    _files.save(*report, title, _stamp(rows), _with_record(body, rows, people, shield))
    if shield.rounds:
        print(
            f"The report says nothing of groups under {min_size}, so read the audit itself for any "
            "warning about them. With min_size=1 it shows them all."
        )
    return report


def write_list(
    data: pd.DataFrame,
    rule: str,
    path: str | os.PathLike[str],
    *,
    id: str | None = None,
    seed: int = 0,
    adverse: bool = False,
    title: str = "Who is selected",
    columns: Sequence[str] = (),
    **options: Any,
) -> "Report":
    """Draw a list, and save it as `write_report` would.

    `rule` is one of the six of `remedies.draw`, or "reserve" for `fairnb.reserve`, and `options`
    are that function's. `columns` are printed beside each name. Set `adverse` where being selected
    is a harm.

    The files hold the list, each subgroup's cut-off, the seed, the version of `fairnb`, and whoever
    is displaced or brought in, against a list drawn with no rule. They name people and hide
    nothing, so keep them apart from the report. "list.html" is saved as "list-confidential.html".
    If a different list is there, it stays, and the new one is "list-confidential-2.html".

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from fairnb.report import write_list
    >>> pool = fairnb.Model(f=0.2, d_color=-0.5, d_shape=1.5).sample(50)
    >>> roles = {"score": "perceived", "visible": "color", "hidden": "shape", "seats": 10}
    >>> with TemporaryDirectory() as folder:
    ...     [file.name for file in write_list(pool, "floor", f"{folder}/list.html", **roles)]
    ['list-confidential.html', 'list-confidential.xlsx']
    """
    body = _list.sections(data, rule, id, seed, adverse, columns, options)
    body["In short"].append(LAW)
    body = _with_record(body, data, np.ones(len(data)), Shield())
    files, copies = _destination(path, "-confidential"), 1
    while _files.holds_another(files.page, body):
        print(f"{files.page.name} holds a different list, and is kept as it is.")
        files = _destination(path, f"-confidential-{(copies := copies + 1)}")
    _files.save(*files, f"Confidential: {title}", _stamp(data), body)
    return files


class Report(NamedTuple):
    """The paths of a page and its spreadsheet. In a notebook it shows as links."""

    page: Path
    spreadsheet: Path

    def __repr__(self) -> str:
        return f"Saved {self.page.as_posix()} and {self.spreadsheet.as_posix()}."

    def _repr_html_(self) -> str:
        # A link that holds the file works wherever the notebook runs.
        links = [
            f'<a download="{escape(file.name)}" href="data:application/octet-stream;base64,'
            f'{base64.b64encode(file.read_bytes()).decode()}">Download {escape(file.name)}</a>'
            for file in self
        ]
        return f'<p class="{NOT_MATHS}">{escape(repr(self))}<br>{" · ".join(links)}</p>'


def _with_record(
    body: Sections, rows: pd.DataFrame, people: np.ndarray, shield: Shield
) -> Sections:
    """Add what `prepare` chose, and what `read_table` had to interpret."""
    if (notes := rows.attrs.get("notes")) is None:
        return body | {"The data": ["Changes made to the data before this are not recorded here."]}
    body["In short"] += [shield.choice(x, rows, people) for x in notes if isinstance(x, Choice)]
    steps = ". ".join(note.summary for note in notes if isinstance(note, Note))
    return body | {
        "The data": [f"In reading the file, the program did this. {steps}."] * bool(steps)
    }


def _stamp(rows: pd.DataFrame) -> str:
    today, source = datetime.date.today(), rows.attrs.get("source")
    stamp = f"Confidential to the committee. Made on {today.day} {today:%B %Y}"
    return stamp + (f", from “{source}”." if source else ".")


def _destination(name: str | os.PathLike[str], mark: str = "") -> Report:
    path = Path(name).expanduser()
    stem = path.stem if path.suffix.lower() in (".html", ".htm", ".xlsx") else path.name
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"path must name a file in a folder that exists, not {str(path)!r}.")
    return Report(path.with_name(f"{stem}{mark}.html"), path.with_name(f"{stem}{mark}.xlsx"))
