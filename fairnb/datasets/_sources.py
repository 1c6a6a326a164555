"""Who published each data set, on what terms, and where to get it."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class File:
    """One exact file: the name it is kept under, and if it is public its address and checksum."""

    name: str
    url: str = ""
    sha256: str = ""
    size: int = 0  # in bytes, where known


@dataclass(frozen=True)
class Source:
    """A data set's credit. `kind` says what the project holds of it.

    Of an "original" it holds a recipe and results, of a "bundled" source a table built from a
    published package, and of a "printed" one the figures as they appear in print.
    """

    kind: Literal["original", "bundled", "printed"]
    title: str
    publisher: str
    terms: str
    address: str = ""
    files: tuple[File, ...] = ()


def _source(files: Iterable[dict[str, Any]] = (), **credit: Any) -> Source:
    return Source(**credit, files=tuple(File(**file) for file in files))


_CATALOGUE = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
SOURCES = {name: _source(**entry) for name, entry in _CATALOGUE.items()}
