"""The record of what reading and preparing a table changed."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from fairnb.wording import joined


class Note(NamedTuple):
    """One thing that :func:`read_table` skipped, merged or interpreted."""

    summary: str  # it quotes no cell and counts no people, so a report can repeat it
    detail: str  # the rows or values, and the way to undo it, for the owner of the file

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}."


class Choice(NamedTuple):
    """What :func:`prepare` did to one column. Labels are text, and a blank is ""."""

    column: str
    labels: dict[str, str]  # each label that was kept or renamed, and what it became
    left_out: int | None  # None for a renaming
    rows: dict[Hashable, int]  # how many of the remaining rows had each label

    def __str__(self) -> str:
        return self.worded({}, f"{self.left_out or 0:,}")

    def worded(self, names: dict[str, str], left_out: str) -> str:
        """The sentence, with these `names` in place of some labels."""

        def name(label: str) -> str:
            return names.get(label) or (f"“{label}”" if label else "blanks")

        if self.left_out is not None:
            kept = " or ".join(sorted(set(map(name, self.labels))))
            return f"Kept the rows where “{self.column}” is {kept}. Rows left out: {left_out}."
        pairs = {(name(old), name(new)) for old, new in self.labels.items()}
        joins = [f"{old} as {new if new != old else 'another'}" for old, new in pairs]
        return f"In “{self.column}”, counted {'; '.join(sorted(joins))}."


def rows_named(numbers: Iterable[object]) -> str:
    """Write "row 3" or "rows 3 and 8"."""
    listed = list(numbers)
    return f"row{'s' * (len(listed) != 1)} {joined(listed)}"
