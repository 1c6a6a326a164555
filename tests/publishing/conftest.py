"""A real browser, and servers on loopback for it to read from."""

import os
import shutil
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from publishing import project
from publishing.site.lite import runtime
from publishing.site.serve import server

# The first has no windows to draw, and opens a page in half the time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
# No test runs Python for long enough to repay these steps of WebAssembly's optimiser.
QUICK_START = "--js-flags=--no-wasm-inlining --no-wasm-loop-unrolling --no-wasm-loop-peeling"
SCREENS = {"desktop": {"width": 1366, "height": 850}, "phone": {"width": 390, "height": 700}}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The browser tests need one of these on PATH: {', '.join(BROWSERS)}.")
    with sync_playwright() as playwright:
        # No outside name resolves. Intercepting requests instead would slow every page.
        reachable = ["127.0.0.1", *[urlsplit(runtime.CDN).hostname] * (not runtime.local_folder())]
        rules = ", EXCLUDE ".join(["MAP * ~NOTFOUND", *reachable])
        yield playwright.chromium.launch(
            executable_path=path, args=[f"--host-resolver-rules={rules}", QUICK_START]
        )


@pytest.fixture
def visit(browser):
    """Open an address as a new reader.

    The page's ``faults`` gathers errors and requests to anywhere else.
    """
    contexts = []

    def visit(url, *, screen="desktop", scheme="light", **options):
        options |= {"viewport": SCREENS[screen], "has_touch": screen == "phone"}
        contexts.append(browser.new_context(color_scheme=scheme, **options))
        page = contexts[-1].new_page()
        page.faults, page.responses = [], []
        home = "/".join(url.split("/")[:3]) + "/"

        def watch(request):
            if request.url.startswith("http") and not request.url.startswith(home):
                page.faults.append(f"outside request: {request.url}")

        page.on("request", watch)
        page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.on("response", lambda response: page.responses.append(response))
        page.goto(url)
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        page.evaluate("async () => { await document.fonts.ready; }")
        return page

    yield visit
    for context in contexts:
        context.close()


@pytest.fixture(params=SCREENS)
def read(request, site, visit):
    """Open a page of the site, once at a desk and once on a phone."""
    return lambda page, **options: visit(f"{site}/{page}", screen=request.param, **options)


@contextmanager
def serve(folder):
    with server(folder) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture(scope="session")
def site_folder():
    folder = project.SITE
    if not folder.is_dir():
        pytest.fail("There is no built site. Run `make book`, or `make browser` for both steps.")
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    # Served from a subfolder, as on GitHub Pages.
    with serve(site_folder.parent) as address:
        yield f"{address}/html"


@pytest.fixture(scope="session")
def kit():
    if not project.COURSE.is_dir():
        pytest.fail("There is no course kit. Run `make course`, or `make browser` for both steps.")
    return project.COURSE
