"""Libraries that only some readers need, and that a plain install leaves out."""

from importlib import import_module
from types import ModuleType


def optional(module: str) -> ModuleType:
    """Import a module from one of the package's extras, or say how to install it."""
    library = module.split(".")[0]
    extra = "parquet" if library == "pyarrow" else "data"
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {library}, which is part of fairnb's extra {extra!r}. In a copy "
            f'of the book\'s repository, run: pip install ".[{extra}]". Or, in a '
            f"notebook: %pip install {library.replace('_', '-')}"
        ) from error
