"""Deal the seeds for a roster, or with its submissions, mark them. ``make marks`` runs this."""

import argparse
import sys
from pathlib import Path

from publishing.course import marker


def main(arguments: list[str]) -> None:
    """Do what the command line asks."""
    parser = argparse.ArgumentParser(prog="python -m publishing.course.marker")
    parser.add_argument("roster", help="the class, as your course's system exports it")
    parser.add_argument("submissions", nargs="?", help="a zip or a folder; without, deal the seeds")
    parser.add_argument("--assignment", default="", help="by default, what most notebooks are")
    parser.add_argument("--marks", default="", help="by default, beside the submissions")
    parser.add_argument("--column", default="", help="how the roster's heading for totals begins")
    given = parser.parse_args(arguments)
    if not given.roster:
        sys.exit("Name the roster, as in: make marks ROSTER=roster.csv SUBMISSIONS=week3.zip")
    roster = Path(given.roster).expanduser()
    try:
        if given.submissions:
            submissions = Path(given.submissions).expanduser()
            beside = f"{submissions.resolve()}".removesuffix(".zip") + "-marks"
            out = Path(given.marks or beside).expanduser()
            lines = marker.run(roster, submissions, out, given.assignment, given.column)
        else:
            lines = marker.deal(roster)
    except PermissionError as error:
        sys.exit(f"{error}. If a spreadsheet has it open, close it and run again.")
    except (ValueError, OSError) as error:
        sys.exit(_printable(str(error)))
    print(*map(_printable, lines), sep="\n")


def _printable(line: str) -> str:
    """A file's name could hold codes that a terminal would obey, or letters that it lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    shown = "".join(each if each.isprintable() else "?" for each in line)
    return shown.encode(encoding, "replace").decode(encoding)


if __name__ == "__main__":
    main(sys.argv[1:])
