"""Downloads, against a server on loopback that holds a made-up file."""

import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fairnb.datasets import SOURCES, original, results
from fairnb.datasets._sources import File

CONTENT = b"name,gender,country,citedby\n" + b"".join(
    f"Made Up {i},{'MF'[i % 2]},{['US', 'DE', 'NA'][i % 3]},{i * i}\n".encode() for i in range(60)
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *args):
        pass


@pytest.fixture
def pin(monkeypatch):
    """Point the sysconf source at a port on loopback."""
    monkeypatch.delenv("FAIRNB_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def pin(port, content=CONTENT):
        url = f"http://127.0.0.1:{port}/persons.csv"
        file = File("persons.csv", url, hashlib.sha256(content).hexdigest(), len(content))
        monkeypatch.setitem(SOURCES, "sysconf", replace(SOURCES["sysconf"], files=(file,)))

    return pin


@pytest.fixture
def server(pin):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.withheld, server.requests = CONTENT, 200, 0, 0
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        pin(server.server_port)
        yield server
        server.shutdown()
        thread.join()


def test_nothing_is_downloaded_unless_asked(server):
    with pytest.raises(FileNotFoundError, match="persons.csv.*download=True.*FAIRNB_DATA"):
        original("sysconf")
    results("sysconf")
    assert server.requests == 0


def test_a_download_shows_progress_and_is_cached(server, cache_folder, capsys):
    rows = original("sysconf", download=True)
    assert rows["citations"].tolist() == [i * i for i in range(60)]
    said = capsys.readouterr().out
    assert said.index("127.0.0.1") < said.index("Terms: CC BY-SA") < said.index("persons.csv: 100%")
    assert original("sysconf").equals(rows) and original("sysconf", download=True).equals(rows)
    assert server.requests == 1
    assert [path.name for path in cache_folder.iterdir()] == ["persons.csv"]


def test_recomputing_downloads_the_file_and_says_what_differs(server, capsys):
    fresh = results("sysconf", recompute=True)
    assert fresh.facts["N"] == len(fresh.rows) == 60
    assert "These differ from the stored ones: curves, facts," in capsys.readouterr().out
    assert fresh.at(0.123)["n"].sum() == 60 and server.requests == 1


def test_without_the_rows_the_way_to_them_is_named():
    for ask in [lambda case: case.rows, lambda case: case.at(0.123)]:
        with pytest.raises(ValueError, match="RECOMPUTE = True"):
            ask(results("sysconf"))


def test_an_edited_copy_is_computed_again(tmp_path):
    own = tmp_path / "persons.csv"
    for more, expected in [(b"", 60), (b"One More,F,US,5\n", 61)]:
        own.write_bytes(CONTENT + more)
        assert results("sysconf", path=own).facts["N"] == expected


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ({"body": CONTENT + b"x"}, ValueError, "persons.csv is not the one that the book used"),
        ({"status": 404}, ConnectionError, "persons.csv did not arrive.*404 Not Found"),
        ({"status": 403}, ConnectionError, "403 Forbidden"),
        ({"status": 503}, ConnectionError, "503 Service Unavailable"),
        ({"body": CONTENT[:-500], "withheld": 500}, ConnectionError, "cut off"),
    ],
    ids=["changed", "gone", "refused", "down", "cut short"],
)
def test_a_bad_download_leaves_no_file(server, cache_folder, fault, error, message):
    vars(server).update(fault)
    with pytest.raises(error, match=message + ".*save <http://127.0.0.1.* path="):
        original("sysconf", download=True)
    assert not list(cache_folder.glob("*"))


def test_no_connection(pin, cache_folder):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        pin(not_listening.getsockname()[1])
        with pytest.raises(ConnectionError, match="the connection failed.*path="):
            original("sysconf", download=True)
    assert not list(cache_folder.glob("*"))


def test_a_changed_column_is_named(server, pin):
    server.body = CONTENT.replace(b"citedby", b"cites")
    pin(server.server_port, server.body)
    with pytest.raises(ValueError, match=r"persons.csv lacks the columns \['citedby'\]"):
        original("sysconf", download=True)


def test_a_damaged_cache_is_never_read_and_is_replaced_on_request(server, cache_folder):
    cache_folder.mkdir()
    (cache_folder / "persons.csv").write_bytes(CONTENT[:200])
    with pytest.raises(FileNotFoundError, match="no intact persons.csv"):
        original("sysconf")
    assert len(original("sysconf", download=True)) == 60


def test_the_readers_folder_comes_first_and_is_checked(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRNB_DATA", str(tmp_path))
    own = tmp_path / "persons.csv"
    own.write_bytes(CONTENT)
    assert len(original("sysconf", download=True)) == 60

    own.write_bytes(CONTENT + b"One More,F,US,5\n")
    with pytest.raises(ValueError, match="checksum differs.*path="):
        original("sysconf", download=True)
    assert len(original("sysconf", path=own)) == 61
    assert server.requests == 0
