"""A pytest plugin under which nbval honours a cell's trailing semicolon, as Jupyter does."""

from functools import partial

import nbval.kernel
from nbval.kernel import RunningKernel

from publishing.execute import own_sockets


def _execute(kernel: RunningKernel, source: str, allow_stdin: bool | None = None) -> str:
    # IPython looks for the semicolon in its history, which nbval would turn off.
    return kernel.kc.execute(
        source, store_history=True, allow_stdin=allow_stdin, stop_on_error=False
    )


def pytest_configure() -> None:
    """Have nbval run cells with their history kept, and with no ports."""
    RunningKernel.execute_cell_input = _execute
    nbval.kernel.KernelManager = partial(nbval.kernel.KernelManager, config=own_sockets())
