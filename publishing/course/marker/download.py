"""Read the submissions as a course's system gives them. A zip is read in place, never unpacked."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import yaml

from publishing.course.marker import submission
from publishing.course.marker.submission import Submission

MB = 1_000_000
MOST_IN_A_FILE, MOST_IN_ALL = 50 * MB, 2000 * MB
DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
LEFT_BY_COMPUTERS = re.compile(r"(^|/)(\.[^./]|__MACOSX)")
Opener = Callable[[], IO[bytes]]


def read(path: Path, ours: list[Path]) -> list[Submission]:
    """Read every file in a folder or a zip, apart from `ours`."""
    if path.is_dir():
        paths = sorted(p for p in path.rglob("*") if p.is_file())
        skip = {each.resolve() for each in ours}
        found = {p.relative_to(path).as_posix(): p for p in paths if p.resolve() not in skip}
        return _files([(name, partial(io.FileIO, p)) for name, p in found.items()])
    try:
        archive = ZipFile(path)
    except DAMAGE as error:
        raise ValueError(f"{path} is neither a folder nor a whole zip file ({error}).") from None
    with archive:
        return _files(_members(archive, ""))


def _files(entries: list[tuple[str, Opener]]) -> list[Submission]:
    files, size = [], 0
    labels: dict[str, str] = {}
    for name, content, fault in _contents(entries):
        if (size := size + len(content)) > MOST_IN_ALL:
            raise ValueError(
                f"The download passed the limit of {MOST_IN_ALL // MB} MB, unpacked, at {name}. "
                "Unzip it, and move the largest files away."
            )
        labels |= (found := _labels(name, content))
        if not (found and name.endswith(".yml")):
            files.append(Submission(name, fault) if fault else submission.read(name, content))
    for file in files:
        starts = [file.name[: mark.start()] for mark in re.finditer("[/_.]", file.name)]
        file.label = " ".join(labels.get(start, "") for start in starts)
    return files


def _contents(
    entries: list[tuple[str, Opener]], nested: bool = False
) -> Iterator[tuple[str, bytes, str]]:
    """Give each file's name, bytes and fault, with those in a student's own zip."""
    for name, opener in entries:
        if LEFT_BY_COMPUTERS.search(name):
            continue
        try:
            with opener() as file:
                content = file.read(MOST_IN_A_FILE + 1)
            zipped = name.lower().endswith(".zip") and not nested
            archive = ZipFile(io.BytesIO(content)) if zipped else None
            sizes = [each.file_size for each in archive.infolist()] if archive else [len(content)]
            if sum(sizes) > MOST_IN_A_FILE:
                yield name, content, f"is over the limit of {MOST_IN_A_FILE // MB} MB, unpacked"
            elif archive:
                yield from _contents(_members(archive, f"{name}/"), nested=True)
            else:
                yield name, content, ""
        except DAMAGE as error:
            yield name, b"", f"cannot be opened ({error})"


def _members(archive: ZipFile, folder: str) -> list[tuple[str, Opener]]:
    def opener(name: str) -> IO[bytes]:
        # Python sets no bound on what the other methods unpack at one go.
        if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("it is packed in an unusual way, so unzip it")
        return archive.open(name)

    names = sorted({name for name in archive.namelist() if not name.endswith("/")})
    return [(folder + name.replace("\\", "/"), partial(opener, name)) for name in names]


def _labels(name: str, content: bytes) -> dict[str, str]:
    """Read whom a system's own file names, by how the names of that student's files begin."""
    if name.endswith(".txt") and (receipt := re.match(rb"\W*Name: (.{1,200})", content)):
        return {name.removesuffix(".txt"): receipt[1].decode("utf-8", "replace")}  # Blackboard
    if (folder := name.removesuffix("submission_metadata.yml")) != name:  # Gradescope
        with suppress(yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
            return {
                folder + key: " ".join(" ".join(who.values()) for who in entry[":submitters"])
                for key, entry in yaml.load(content, yaml.BaseLoader).items()
            }
    return {}
