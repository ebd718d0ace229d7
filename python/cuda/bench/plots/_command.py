"""What the plotting commands share. Nothing here needs matplotlib until a plot is asked for."""

from __future__ import annotations

import argparse
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from cuda.bench._nvbench import NotAResultError
from cuda.bench.results import BenchmarkResult

if TYPE_CHECKING:
    from cuda.bench.plots._drawing import Destination


@contextmanager
def as_command() -> Iterator[None]:
    """Turns a refusal into one line and exit status 1, and a warning into one line."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.formatwarning = lambda message, *_: f"{message}\n"
    try:
        yield
    except OSError as error:
        sys.exit(f"Cannot use '{error.filename}': {error.strerror}.")
    except ValueError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def open_destination(file: str | None, file_flag: str, is_dark: bool) -> Destination:
    """A file, or a window for None. Raises `ValueError` if plots cannot go there."""
    if find_spec("matplotlib") is None:
        raise ValueError("Plots need matplotlib; install it, or this package's tools extra.")
    from cuda.bench.plots._drawing import Destination  # noqa: PLC0415

    return Destination(file, file_flag, is_dark)


def results_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=name, description=description, allow_abbrev=False)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a JSON result, or a folder")
    parser.add_argument(
        "-o", "--plot-output", metavar="FILE", help="save the plot, as .png, .svg or .pdf"
    )
    parser.add_argument("--dark", action="store_true", help="draw on black")
    return parser


def read_results(paths: list[str]) -> dict[str, BenchmarkResult]:
    """By file. A folder stands for its .json files, and one that is no result is left out."""
    results = {}
    for path in paths:
        if not Path(path).is_dir():
            results[path] = BenchmarkResult.from_json(path)
            continue
        for file in sorted(map(str, Path(path).glob("[!.]*.json"))):
            try:
                results[file] = BenchmarkResult.from_json(file)
            except NotAResultError as error:
                print(f"{error} It is left out.", file=sys.stderr)
    if not results:
        raise ValueError(f"The folder '{paths[0]}' holds no result; name one that does.")
    return results
