"""Runs the registered benchmarks, as a C++ benchmark's `main` does."""

import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from functools import partial

from cuda.bench import _nvbench
from cuda.bench._registry import Registration, current_registrations, is_interactive

# What Python itself puts in sys.argv[0] for code that has no file.
_NAMELESS_PROGRAMS = ("-", "-c", "-m")


def _own_arguments() -> list[str]:
    """`sys.argv`, unless it is that of a kernel or a shell, and none of our business."""
    is_script = not is_interactive() or hasattr(sys.modules["__main__"], "__file__")
    return sys.argv if is_script else []


def _command_line(argv: str | Iterable[object]) -> list[str]:
    if argv is sys.argv:
        argv = _own_arguments()
    words = shlex.split(argv) if isinstance(argv, str) else [str(each) for each in argv]
    has_program = words and (words[0] in _NAMELESS_PROGRAMS or not words[0].startswith("-"))
    return words if has_program else ["python", *words]


def _source(name: str) -> bytes:
    """That of a file, or of a notebook's cell, which only linecache has."""
    if os.path.isfile(name):
        with open(name, "rb") as file:  # Without pathlib, which is slow to import.
            return file.read()
    linecache = sys.modules.get("linecache")
    return "".join(linecache.getlines(name)).encode(errors="replace") if linecache else b""


def _files_of(fn: object) -> Iterator[str]:
    """Where `fn` is defined, and what it wraps, as with `partial` or `torch.no_grad`."""
    if code := getattr(fn, "__code__", None) or getattr(type(fn).__call__, "__code__", None):
        yield code.co_filename
    if inner := fn.func if isinstance(fn, partial) else getattr(fn, "__wrapped__", None):
        yield from _files_of(inner)


def _code(registrations: list[Registration]) -> bytes:
    """What must not have changed for `--resume`: the extension, and the benchmarks' sources."""
    names = dict.fromkeys(name for each in registrations for name in _files_of(each.fn))
    return b"\0".join([b"%d" % os.path.getsize(_nvbench.__file__), *map(_source, names)])


def run_all_benchmarks(
    argv: str | Iterable[object] = (), *, exit_on_failure: bool | None = None
) -> int:
    """Runs the registered benchmarks under a command line, and returns its exit status.

    `argv` is a list such as `sys.argv`, or one string, with or without a program's name.
    Bad arguments raise `NVBenchRuntimeError`. Ctrl-C writes the finished states to every output,
    and is then raised.

    A status other than 0 raises `SystemExit` in a script, but not in a notebook or at a prompt;
    `exit_on_failure` overrides that choice.
    """
    registrations = current_registrations()
    status = _nvbench.run_sweep(
        tuple(each.benchmark for each in registrations),
        [os.fsencode(word) for word in _command_line(argv)],
        [os.fsencode(word) for word in _own_arguments()],
        _code(registrations),
    )
    if status != 0 and (not is_interactive() if exit_on_failure is None else exit_on_failure):
        raise SystemExit(status)
    return status
