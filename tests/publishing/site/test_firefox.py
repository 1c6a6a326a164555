"""One chapter and one hand-in in Firefox, over WebDriver BiDi: Playwright needs its own build."""

import json
import os
import re
import shutil
import subprocess
import time

import pandas as pd
import pytest
import websocket
from nbformat.v4 import new_code_cell

from publishing import project
from publishing.course import marker
from publishing.site import lite
from publishing.site.lite import coursework, runtime
from tests.chapter_outputs import assert_as_stored, text
from tests.publishing.course import made_up_students
from tests.publishing.site.browser_python import NO_PYTHON, NOTEBOOK, PATIENCE, python_in_reach


class Firefox:
    def __init__(self, address):
        self.socket = websocket.create_connection(f"{address}/session", suppress_origin=True)
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, script):
        options = {"target": {"context": self.tab}, "awaitPromise": True, "userActivation": True}
        reply = self.send("script.evaluate", expression=script, **options)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def wait_for(self, selector):
        wait(lambda: self.run(f"!!document.querySelector('{selector}')"))

    def open(self, notebook):
        self.run(f"{NOTEBOOK}.model.fromJSON({json.dumps(notebook)})")


def wait(found):
    end = time.monotonic() + PATIENCE / 1000
    while not (result := found()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.2)
    return result


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Firefox on PATH.")
    if not python_in_reach():
        pytest.skip(NO_PYTHON)
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path / "in"),
        "network.dns.disabled": bool(runtime.local_folder()),
    }
    profile, log = tmp_path / "profile", tmp_path / "log"
    for folder in (profile, tmp_path / "in"):
        folder.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            yield Firefox(wait(lambda: re.search(r"ws://\S+", log.read_text()))[0])
        finally:
            process.terminate()


def test_a_hand_in_a_chapter_and_a_download(firefox, site, site_folder, tmp_path):
    address = f"{site}/{lite.address('assignment_1_quota')}"
    firefox.send("browsingContext.navigate", context=firefox.tab, url=address, wait="interactive")
    firefox.wait_for("#reader[data-python=ready]")
    work = project.read(site_folder / lite.FOLDER / "files" / "assignment_1_quota.ipynb")
    cells = {cell.id: cell for cell in work.cells}
    cells["seed"].source = coursework.SEED_CELL.replace("None", "17")
    for number, code in enumerate(made_up_students.CODE["1_quota"].split("---"), start=1):
        cells[f"starter-{number}"].source = code
    firefox.open(work)
    firefox.run("document.querySelector('#hand-in').click()")
    firefox.wait_for("[name=download]:enabled")
    firefox.run("document.execCommand('insertText', false, '007')")
    firefox.run("document.querySelector('[name=download]').click()")
    saved = tmp_path / "in" / "assignment_1_quota_007.ipynb"
    wait(lambda: saved.is_file() and saved.read_bytes().endswith(b"}"))
    (tmp_path / "roster.csv").write_text("id,name,seed\n007,Ann Other,17\n")
    marker.run(tmp_path / "roster.csv", saved.parent, tmp_path)
    assert pd.read_csv(tmp_path / "1_quota" / "gradebook.csv")["numerical"].tolist() == [60]

    # One of the site's own files stands in for a publisher's.
    wheel = json.loads((site_folder / lite.FOLDER / "python.json").read_text())["packages"]["idna"]
    file = f"d.File('wheel', '{site}/{lite.FOLDER}/{wheel['file_name']}', '{wheel['sha256']}')"
    fetch = f"from fairnb.datasets import _download as d\nprint(d._fetch({file})[:2])"
    chapter = lite.ready_to_run(project.chapters()[0])
    chapter.cells.append(new_code_cell(fetch))
    firefox.open(chapter)
    firefox.run("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    fresh = json.loads(firefox.run(f"{NOTEBOOK}.model.toString()"))
    assert "b'PK'" in text(fresh["cells"].pop())
    assert_as_stored(fresh, project.read(project.chapters()[0]))
