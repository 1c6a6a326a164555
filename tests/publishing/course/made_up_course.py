"""A made-up instructor, who runs the marker and types in its gradebook."""

import csv
import json
import zipfile
from copy import deepcopy
from functools import cache

from bs4 import BeautifulSoup

from publishing import project
from publishing.course.marker import __main__ as command
from tests.publishing.course.made_up_students import QUOTA, cell, notebook

FILES = project.ROOT / "tests" / "files" / "marker"
ROSTER = "id,name,seed\n007,Zoë Exämple,1\n008,Ann Other,2\n"
ESSAYS = {"7a": "5", "7b": "5", "7c": "5", "8a": "4", "8b": "2", "8c": "2", "8d": "2"}  # 25 in all
_solved = cache(notebook)


def right(seed, **metadata):
    """Assignment 1, with every answer right."""
    copy = deepcopy(_solved(QUOTA, seed, text=f"Words of seed {seed}."))
    copy["metadata"] |= metadata
    return copy


def answering(copy, **texts):
    """Change what a notebook lists, as in ``q1a="0.5"``."""
    copy = deepcopy(copy)
    output = cell(copy, "answer-list")["outputs"][0]
    lines = dict(line.split(" ", 1) for line in output["text"].splitlines())
    lines |= {name[1:]: text for name, text in texts.items()}
    output["text"] = "".join(f"{part} {text}\n" for part, text in lines.items())
    return copy


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Course:
    """An instructor's folder."""

    def __init__(self, home):
        self.roster, self.handed_in = home / "roster.csv", home / "handed in"
        self.out, self.dealt = home / "handed in-marks" / QUOTA, home / "dealt-seeds.csv"
        self.roster.write_text(ROSTER, "utf-8")
        self.handed_in.mkdir()

    def download(self, files):
        """Zip notebooks and text, by their names, as the submissions."""
        self.handed_in = self.handed_in.with_suffix(".zip")
        with zipfile.ZipFile(self.handed_in, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, file in files.items():
                archive.writestr(name, json.dumps(file) if isinstance(file, dict) else file)

    def unzip(self):
        with zipfile.ZipFile(self.handed_in) as archive:
            self.handed_in = self.handed_in.with_suffix("")
            archive.extractall(self.handed_in)

    def deal(self, roster):
        self.roster.write_text(roster, "utf-8")
        command.main([str(self.roster), ""])  # as make passes it
        return table(self.dealt)

    def mark(self, *options):
        command.main([str(self.roster), str(self.handed_in), *options])
        return {row["id"]: row for row in table(self.out / "gradebook.csv")}

    def page(self, pattern):
        (path,) = self.out.glob(pattern)
        return BeautifulSoup(path.read_text("utf-8"), "html.parser")

    def type_in(self, rows, path=None, encoding="utf-8-sig", **style):
        with (path or self.out / "gradebook.csv").open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **style).writerows([rows[0], *(row.values() for row in rows)])
