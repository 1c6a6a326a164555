"""How often a report settles what became of a hidden group.

Usage: python -m tests.benchmarks.privacy decisions|scores [knows_total [knows_sizes]]

A page keeps a secret if another file, in which the hidden people fared differently, gives the very
same report. We look for such a file, and count a failure to find one as a leak. The reader
is taken to know who the hidden people are.
"""

import sys
from itertools import islice

import numpy as np
import pandas as pd

import fairnb
from fairnb.report import _decisions, _files, _quota
from fairnb.report._privacy import Shield

FILES = {"decisions": 1000, "scores": 100}
# How many files that fit the rounded counts have their whole report compared.
TRIES = {"decisions": 300, "scores": 1200}


def simulated(rng, scored):
    """40 to 400 applicants, with two attributes, of whom 1 to 4 are in the group "X"."""
    n, few, share = rng.integers(40, 401), rng.integers(1, 5), rng.uniform(0.1, 0.5)
    data = pd.DataFrame({"a": ["X"] * few + [*rng.choice(list("FM"), n - few)]})
    data["b"] = rng.choice(list("AB"), n)
    x = rng.normal(
        rng.normal(0, 0.3) * (data["a"] == "M") + rng.normal(0, 0.3) * (data["b"] == "A")
    )
    seats = round(share * n)
    return (data.assign(x=x), seats) if scored else (data.assign(y=x >= np.sort(x)[-seats]), None)


def audited(data, seats):
    if seats:
        return fairnb.audit(data, "x", "a", "b", seats=seats)
    return fairnb.audit_outcomes(data, outcome="y", attributes=["a", "b"])


def page(data, seats):
    result, shield = audited(data, seats), Shield(5, True)
    if not seats:
        return _files._as_page("", "", _decisions.sections(result, shield))
    rules = fairnb.remedies.compare(data, score="x", visible="a", hidden="b", seats=seats)
    return _files._as_page("", "", _quota.sections(result, None, rules, shield))


def nearby(data, rng, *, same_people=False):
    """The file with a few people added, removed or given new results, the hidden ones often."""
    a, b, last = (data[name].to_numpy(copy=True) for name in data)
    hidden, others = np.flatnonzero(a == "X"), np.flatnonzero(a != "X")
    changed = [*rng.choice(hidden, rng.integers(2)), *rng.choice(others, rng.geometric(0.3) - 1)]
    last[changed] = ~last[changed] if last.dtype == bool else rng.normal(0, 1.5, len(changed))
    rows = np.arange(len(data))
    for _ in range(0 if same_people else rng.geometric(0.4) - 1):
        one = rng.choice(others)
        rows = rows[rows != one] if rng.random() < 0.5 else np.append(rows, one)
    last = last[rows]
    if last.dtype != bool:  # so that someone added is not tied with their model
        last += pd.Series(rows).duplicated() * rng.normal(0, 0.1, len(rows))
    return pd.DataFrame(dict(zip(data, (a[rows], b[rows], last), strict=True)))


def other_decisions(data, knows_total, knows_sizes):
    """Every file with other hidden outcomes that fits the counts and the four-fifths verdicts."""
    cells = data.groupby(["a", "b"])["y"].agg(["sum", "size"])
    a, b = (cells.index.get_level_values(level) for level in (0, 1))

    def options(chosen, people, hidden):
        sizes = [people] if knows_sizes or hidden or people < 5 else rounding_alike(people)
        return [(s, n) for n in sizes for s in (range(n + 1) if n < 5 else rounding_alike(chosen))]

    choices = [
        np.array(options(*row, x == "X"), np.int16)
        for x, row in zip(a, cells.to_numpy(), strict=True)
    ]
    picks = np.indices([len(each) for each in choices], np.int8).reshape(len(choices), -1)
    tables = np.stack([each[pick] for each, pick in zip(choices, picks, strict=True)], axis=1)
    tables = np.concatenate([cells.to_numpy(np.int16)[None], tables])  # the true one comes first
    shown = [(a == x) & (b == y) for x, y in cells.index[cells["size"] >= 5]]
    for groups in [a == "F", a == "M"], [b == "A", b == "B"], shown:
        counts = np.stack([tables[:, each].sum(axis=1) for each in groups], axis=1)
        rates = counts[..., 0] / counts[..., 1].clip(min=1)
        below = rates < (0.8 - 1e-9) * rates.max(axis=1, keepdims=True)
        facts = np.column_stack([(counts.reshape(len(counts), -1) + 2) // 5, below])
        tables = tables[(facts == facts[0]).all(axis=1)]
    totals, secrets = tables.sum(axis=1), tables[:, a == "X", 0].sum(axis=1)
    fits = (secrets != secrets[0]) & ((totals[:, 1] + 2) // 5 == (len(data) + 2) // 5)
    fits &= (tables[..., 0] <= tables[..., 1]).all(axis=1) & (tables[..., 0] >= 0).all(axis=1)
    fits &= (totals[:, 0] == totals[0, 0]) | (not knows_total)
    for table in np.random.default_rng(0).permutation(tables[fits]):
        rows = [
            (*cell, i < s)
            for cell, (s, n) in zip(cells.index, table, strict=True)
            for i in range(n)
        ]
        yield pd.DataFrame(rows, columns=data.columns)


def rounding_alike(count):
    return 5 * ((count + 2) // 5) + np.arange(-2, 3)


def other_scores(data, seats, knows_total, knows_sizes):
    """Files with other hidden outcomes, from a random walk towards the same page."""

    def facts(data, seats):
        won = data["x"].rank(ascending=False) <= seats
        cells = won.groupby([data["a"], data["b"]]).agg(["sum", "size"])
        counts = cells[(cells["size"] >= 5) & (b"<table" in seen)].drop("X", errors="ignore")
        rounded = (np.append(counts, [len(data), seats]) + 2) // 5
        return rounded.tolist(), won[data["a"] == "X"].sum()

    seen, rng = page(data, seats), np.random.default_rng(0)
    (counts, secret), latest, nearest = facts(data, seats), data, np.inf
    for _ in range(10 * TRIES["scores"]):
        other = nearby(latest, rng, same_people=knows_sizes)
        places = max(1, seats + (0 if knows_total else rng.integers(-2, 3)))
        if (found := facts(other, places))[0] == counts and found[1] != secret:
            yield (theirs := page(other, places))
            distance = len(set(theirs.splitlines()) ^ set(seen.splitlines()))
            if distance <= nearest:
                latest, nearest = other, distance


def given_away(data, seats=None, *, knows_total=False, knows_sizes=False):
    """Whether the page settles how many of the hidden group were selected."""
    seen = page(data, seats)
    if not seats:
        pages = (page(other, None) for other in other_decisions(data, knows_total, knows_sizes))
        return seen not in islice(pages, TRIES["decisions"])
    # A file with the same total also keeps the secret from a reader who does not know the total.
    walks = (other_scores(data, seats, same, knows_sizes) for same in sorted({knows_total, True}))
    return not any(seen in islice(pages, TRIES["scores"]) for pages in walks)


if __name__ == "__main__":
    # Each argument is something that the reader knows besides the page, such as knows_total.
    route, *known = sys.argv[1:]
    rng = np.random.default_rng(0)
    files = [simulated(rng, scored=route == "scores") for _ in range(FILES[route])]
    leaks = sum(given_away(*file, **dict.fromkeys(known, True)) for file in files)
    print(f"{leaks} of {len(files)} reports")
