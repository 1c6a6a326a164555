"""Python for the browser: Pyodide's own packages, and the wheels that the site adds to them."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from publishing import project

VERSION = "314.0.3"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
CORE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
]
FROM_PYODIDE = ["matplotlib", "micropip", "numpy", "pandas", "scipy"]
FOR_EVERY_CHAPTER = [
    "asttokens",
    "charset-normalizer",  # for requests, but numpy imports it if it can
    "comm",
    "executing",
    "ipython",
    "ipython-pygments-lexers",
    "ipywidgets",
    "matplotlib-inline",
    "prompt-toolkit",
    "pure-eval",
    "pygments",
    "stack-data",
    "tqdm",
    "traitlets",
    "typing-extensions",
    "wcwidth",
    "webencodings",
]
# What only some chapters use: see startup.py.
ON_IMPORT = [
    "certifi",
    "et-xmlfile",
    "gender-guesser",
    "idna",
    "jinja2",
    "markupsafe",
    "openpyxl",
    "platformdirs",
    "python-calamine",
    "rdata",
    "requests",
    "seaborn",
    "urllib3",
    "xarray",
    "xlsxwriter",
]


def local_folder() -> Path | None:
    """The folder that ``FAIRNB_PYODIDE`` names, if it names one."""
    name = os.environ.get("FAIRNB_PYODIDE")
    return Path(name).expanduser() if name else None


def write(out: Path, pyodide: Path | None) -> dict[str, Any]:
    """Write the wheels. Return where Pyodide is, and the entries to add to its lock file."""
    if pyodide is not None:
        _copy_pyodide(pyodide, out / "pyodide")
    packages = {}
    for name in [*FOR_EVERY_CHAPTER, *ON_IMPORT, "fairnb"]:
        file_name, content = MAKERS.get(name, _as_installed)(name)
        checksum = hashlib.sha256(content).hexdigest()
        # A changed wheel gets a new address, so that no cache can hold a stale one.
        path = out / "wheels" / checksum[:12] / file_name
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
        packages[name] = {
            "name": name,
            "version": file_name.split("-")[1],
            "file_name": path.relative_to(out).as_posix(),
            "sha256": checksum,
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [],
        }
    packages["fairnb"]["depends"] = [*FROM_PYODIDE, *FOR_EVERY_CHAPTER]
    return {"pyodide": CDN if pyodide is None else "pyodide/", "packages": packages}


def _copy_pyodide(source: Path, target: Path) -> None:
    def refuse_absent(names: list[str]) -> None:
        if absent := [name for name in names if not (source / name).is_file()]:
            sys.exit(f"FAIRNB_PYODIDE is {source}, which lacks {absent}. They are at {CDN}")

    refuse_absent(CORE)
    if f'"{VERSION}"' not in (source / "pyodide.mjs").read_text("utf-8"):
        sys.exit(f"FAIRNB_PYODIDE is {source}, which is not Pyodide {VERSION}. It is at {CDN}")
    lock = json.loads((source / "pyodide-lock.json").read_text("utf-8"))["packages"]
    needed = list(FROM_PYODIDE)
    for name in needed:
        needed += [each for each in lock[name]["depends"] if each not in needed]
    files = [*CORE, *(lock[name]["file_name"] for name in needed)]
    refuse_absent(files)
    target.mkdir()
    for name in files:
        shutil.copyfile(source / name, target / name)


def _as_installed(name: str) -> tuple[str, bytes]:
    """A pure wheel of the pinned version. Those with parts in C also run without them."""
    found = metadata.distribution(name)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as wheel:
        for file in sorted(found.files or []):
            if file.suffix not in (".pyc", ".so", ".pyd") and ".." not in file.parts:
                entry = zipfile.ZipInfo(file.as_posix())
                wheel.writestr(entry, file.read_binary(), zipfile.ZIP_DEFLATED)
    return f"{name.replace('-', '_')}-{found.version}-py3-none-any.whl", content.getvalue()


def _downloaded(name: str) -> tuple[str, bytes]:
    """The pinned version, as its makers compile it for Pyodide."""
    version = metadata.version(name)
    cache = Path(sys.prefix, "pyodide-wheels", VERSION, f"{name}-{version}")
    if not any(cache.glob("*.whl")):
        options = ["--quiet", "--no-deps", "--only-binary=:all:", *PLATFORM, f"--dest={cache}"]
        run_module("pip", "download", *options, f"{name}=={version}")
    (wheel,) = cache.glob("*.whl")
    return wheel.name, wheel.read_bytes()


def _built(name: str) -> tuple[str, bytes]:
    """The package as it stands, built from a copy so that no leftover of a build gets in."""
    with TemporaryDirectory() as scratch:
        shutil.copytree(project.ROOT / name, Path(scratch, name))
        for file in ("pyproject.toml", "LICENSE"):
            shutil.copy(project.ROOT / file, scratch)
        run_module("build", "--wheel", "--no-isolation", scratch)
        (wheel,) = Path(scratch).glob("dist/*.whl")
        return wheel.name, wheel.read_bytes()


def run_module(*command: str, cwd: Path | None = None) -> None:
    """Run a module of this Python, and show what it printed only if it fails."""
    result = subprocess.run(
        [sys.executable, "-m", *command], cwd=cwd, capture_output=True, text=True
    )
    if result.returncode:
        sys.exit(result.stdout + result.stderr)


MAKERS = {"fairnb": _built, "python-calamine": _downloaded}
