"""Finding a publisher's file on this machine, fetching it when asked, or taking it by upload."""

import hashlib
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from fairnb._common.extras import optional
from fairnb.datasets._sources import File, Source
from fairnb.tables._content import load

# By file name: its upload button, and a folder that lasts only as long as this Python.
_uploads: dict[str, tuple[Any, TemporaryDirectory[str]]] = {}


def cache_folder() -> Path:
    """Where downloads are kept."""
    return Path(optional("platformdirs").user_cache_dir("fairnb"))


def checksum(path: Path) -> str:
    """A file's SHA-256, or "absent"."""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "absent"


def locate(source: Source, file: File, *, download: bool) -> Path:
    """The path of the reader's upload, or of a checked copy: in FAIRNB_DATA, cached or fetched."""
    if file.name in _uploads and _uploads[file.name][0].value:
        return _uploaded(file)
    folder = os.environ.get("FAIRNB_DATA")
    if folder and (own := Path(folder).expanduser() / file.name).is_file():
        if file.sha256 and checksum(own) != file.sha256:
            raise ValueError(
                f"{own} is not the file that the book used: its checksum differs. Replace it "
                f"with {file.url}, or pass it as path= to use it as it is."
            )
        return own
    if not file.url:
        raise FileNotFoundError(_way_out(file, "is not public"))
    cached = cache_folder() / file.name
    if checksum(cached) != file.sha256:
        if not download:
            raise FileNotFoundError(
                f"There is no intact {file.name} in FAIRNB_DATA ({folder or 'not set'}) or in the "
                f"cache. Pass download=True, or save {file.url} in a folder named by FAIRNB_DATA."
            )
        size = f"{file.size / 1e6:.2f} MB" if file.size else "a file of unknown size"
        print(f"Fetching {size} from {file.url}\nTerms: {source.terms}")
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(_fetch(file))
    return cached


def _fetch(file: File) -> bytes:
    requests, content = optional("requests"), bytearray()
    bar = tqdm(desc=file.name, total=file.size or None, unit="B", unit_scale=True, file=sys.stdout)
    try:
        with bar, requests.get(file.url, stream=True, timeout=60) as response:
            response.raise_for_status()
            for chunk in response.iter_content(2**16):
                content += chunk
                bar.update(len(chunk))
    except requests.RequestException as error:
        cause = "the connection failed, or was blocked or cut off"
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}"
        raise ConnectionError(_way_out(file, f"did not arrive: {cause}")) from None
    if hashlib.sha256(content).hexdigest() != file.sha256:
        cause = "was cut short" if len(content) < file.size else "is not the one that the book used"
        raise ValueError(_way_out(file, f"{cause}, by its checksum"))
    return bytes(content)


def _way_out(file: File, fault: str) -> str:
    """Say how to bring a copy by hand, and in a notebook show a button that takes it."""
    from IPython import get_ipython
    from IPython.display import Markdown, display
    from ipywidgets import FileUpload

    save = f"Try again, or save <{file.url}> as a file" if file.url else "Take your own copy"
    message = f"The file {file.name} {fault}. {save}, and"
    if get_ipython() is None:
        return f"{message} pass it as path=."
    message += " give it to the Upload button. Then run the cells again."
    if file.name not in _uploads:
        _uploads[file.name] = FileUpload(), TemporaryDirectory()
    display(Markdown(message), _uploads[file.name][0])
    return message


def _uploaded(file: File) -> Path:
    from IPython.display import display

    button, folder = _uploads[file.name]
    path = Path(folder.name, file.name)
    path.write_bytes(load(button)[0])
    same = "is" if checksum(path) == file.sha256 else "is not"
    print(f"Using your upload, which {same} a file that the book used. You can upload another.")
    display(button)
    return path
