"""What is usual among a table's rows."""

import numpy as np

from fairnb.tables._values import Body

CLOSING = 50  # rows: the most that notes or totals may take up under a table


class Shape:
    """How each row compares with the rest.

    A word is `known` if other rows have it too, digits aside, and `odd` if it is alone in a column
    whose values recur. A row is `familiar` if it has a known word, and `gappy` if it fills fewer
    cells than is usual.
    """

    def __init__(self, body: Body) -> None:
        self.filled, self.words, self.outlines = map(body.of, ["filled", "word", "outline"])
        self.given = self.filled & ~body.says("[-–—]+")
        sizes = self.given.sum(axis=1)
        self.gappy = sizes < np.median(sizes)
        seen = np.array([np.bincount(each, ~self.gappy)[each] for each in self.outlines.T]).T
        recurs = seen > ~self.gappy[:, None]  # in some other row that has no gaps
        self.known = self.words & recurs
        self.familiar = self.known.any(axis=1)
        regular = 2 * (recurs & self.filled).sum(axis=0) > self.filled.sum(axis=0)
        self.odd = self.words & ~recurs & regular
        self.bare = ~self.familiar & ~self.given.all(axis=1)
        # Words where every other row has an id of one pattern.
        ids = (
            self.filled[:, 0].all()
            and recurs[:, 0].mean() > 0.7
            and body.codes.iloc[:, 0].is_unique
        )
        self.nameless = self.odd[:, 0] & (ids and np.ptp(self.outlines[recurs[:, 0], 0]) == 0)
        self.strange = self.nameless | (~self.familiar & (self.gappy | self.odd.any(axis=1)))
        # The last row, and the run of strange ones that ends the table.
        self.closing = np.logical_and.accumulate(self.strange[::-1])[::-1]
        self.closing[:-CLOSING], self.closing[-1] = False, len(sizes) > 1
