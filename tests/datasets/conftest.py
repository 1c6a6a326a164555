import os
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from fairnb.datasets import _download as download
from fairnb.datasets._recipes import pisa

read_pisa_once = cache(pisa.read_files)


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Give each test an empty cache, and stop it from downloading from anywhere but loopback."""
    get = requests.get

    def loopback_only(url, **options):
        if urlsplit(url).hostname != "127.0.0.1":
            pytest.fail(f"A test tried to download {url}")
        return get(url, **options)

    monkeypatch.setattr(requests, "get", loopback_only)
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(download, "_uploads", {})
    return tmp_path / "cache"


@pytest.fixture
def originals(monkeypatch):
    """The folder of publishers' files."""
    if not os.environ.get("FAIRNB_DATA"):
        pytest.skip("needs the publishers' files: set FAIRNB_DATA to the folder that has them")
    monkeypatch.setattr(pisa, "read_files", read_pisa_once)
    return Path(os.environ["FAIRNB_DATA"]).expanduser()
