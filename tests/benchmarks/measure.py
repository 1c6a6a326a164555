"""How a benchmark is timed, and how its result is judged."""

import re
import time
from dataclasses import dataclass


def timed(work, repeats=5):
    """Return the least processor time of several runs, and what the work returned."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def duration(seconds):
    if seconds < 1:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass
class Row:
    what: str
    value: float
    unit: str = "×"
    behind: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def verdict(self):
        if self.at_least is not None:
            return "pass" if self.value >= self.at_least else "miss"
        if self.at_most is not None:
            return "pass" if self.value <= self.at_most else "miss"
        return ""

    def cells(self):
        target = ""
        if self.at_least is not None:
            target = f"≥ {number(self.at_least)}{self.unit}"
        elif self.at_most is not None:
            target = f"≤ {number(self.at_most)}{self.unit}"
        figures = [self.behind, number(self.value) + self.unit, target]
        # A number stays on one line with its unit.
        return [self.what, *(re.sub(r"(?<=[\d≤≥]) ", "\xa0", x) for x in figures), self.verdict]


def time_ratio(what, top, bottom, **target):
    return Row(what, top / bottom, behind=f"{duration(top)} / {duration(bottom)}", **target)
