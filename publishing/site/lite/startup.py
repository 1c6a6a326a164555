"""What Python in the browser runs as its kernel starts."""

import io
import json
import os
import sys
import sysconfig
import zipfile
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count

MOST_WRITES = 4000


class WheelFinder:
    """Installs one of the site's wheels when it is first imported, so that nobody waits for all."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not (address := json.loads(os.environ["FAIRNB_WHEELS"]).get(name)):
            return None
        from js import XMLHttpRequest

        # Unlike fetch, this can wait in every browser.
        request = XMLHttpRequest.new()
        request.open("GET", address, False)
        request.responseType = "arraybuffer"
        try:
            request.send()
            wheel = zipfile.ZipFile(io.BytesIO(request.response.to_bytes()))
        except Exception:
            raise ConnectionError(f"{name} did not arrive. Check your connection.") from None
        wheel.extractall(sysconfig.get_path("purelib"))
        invalidate_caches()
        return PathFinder.find_spec(name)


def limit_printing(_: object) -> None:
    """A loop that prints for ever would freeze the page, and its Stop button too."""
    writes = count()

    def write(text: str) -> int:
        if next(writes) == MOST_WRITES:
            raise RuntimeError("This cell was stopped for printing too much. Is its loop endless?")
        return type(sys.stdout).write(sys.stdout, text)

    vars(sys.stdout)["write"] = write


if sys.platform == "emscripten":
    from IPython import get_ipython
    from tqdm import tqdm

    sys.meta_path.append(WheelFinder())
    get_ipython().events.register("pre_run_cell", limit_printing)
    # Without jedi, which weighs 5 MB, IPython completes names from the objects themselves.
    get_ipython().Completer.use_jedi = False
    tqdm.monitor_interval = 0  # it would start a thread, and a browser has none
