"""The chapters in the browser against the same chapters run natively. Needs `make book`."""

import gzip
import shutil
import statistics
import threading
import time
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from publishing import project
from publishing.site.serve import server
from tests.benchmarks.measure import Row, time_ratio
from tests.notebooks.test_live_chapters import run_live
from tests.publishing.conftest import BROWSERS
from tests.publishing.site.browser_python import NO_PYTHON, open_chapter, python_in_reach, run_all


def native_seconds(path):
    """From a kernel that has imported fairnb, as the browser's has once it is ready."""
    notebook = project.read(path)
    notebook.cells[0].update(cell_type="code", source="import fairnb.explore", outputs=[])
    marks = []
    with TemporaryDirectory() as folder:
        run_live(notebook, folder, on_cell_executed=lambda **_: marks.append(time.time()))
    return marks[-1] - marks[0]


def megabytes(responses):
    """As stored, and as sent by a server that compresses."""
    bodies = {r.url: r.body() for r in responses if r.ok and r.url.startswith("http")}.values()
    sent = (min(len(body), len(gzip.compress(body, 6))) for body in bodies)
    return sum(map(len, bodies)) / 1e6, sum(sent) / 1e6


def against_native():
    if not (python_in_reach() and (project.SITE / "run").is_dir()):
        raise SystemExit(f"This part needs `make book`, and it {NO_PYTHON}.")
    with server(project.SITE) as site, sync_playwright() as playwright:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        program = next(filter(None, map(shutil.which, BROWSERS)))
        browser = playwright.chromium.launch(executable_path=program)
        times = []
        for number, path in enumerate(project.chapters(), start=1):
            with browser.new_context() as context:
                page = context.new_page()
                addresses = []
                context.on("request", lambda request, seen=addresses: seen.append(request.url))
                open_chapter(page, f"http://127.0.0.1:{site.server_port}", path.stem)
                start = time.time()
                run_all(page)
                seconds = time.time() - start
                if number == 1:
                    asked = [
                        context.request.get(url) for url in set(addresses) if url[:4] == "http"
                    ]
                    stored, sent = megabytes(asked)
                    what = "In the browser: downloaded before the first result, compressed"
                    behind = f"{stored:.0f} MB stored"
                    yield Row(what, sent, unit=" MB", behind=behind, at_most=45)
            what = f"Chapter {number}: time in the browser over native time"
            yield time_ratio(what, seconds, native_seconds(path), at_most=3)
            times.append(seconds)
        site.shutdown()
    what = "In the browser: the slowest chapter's time over the median chapter's"
    yield time_ratio(what, max(times), statistics.median(times), at_most=3)
