"""Compiles cells, and keeps their programs in a cache that several kernels may share."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from cuda.bench.notebook.errors import CellError
from cuda.bench.notebook.toolchain import Toolchain

KEPT_SECONDS = 30 * 24 * 3600
_SOURCE = "cell.cu"
_COMPILER_VARIABLES = (
    *("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"),
    *("PATH", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"),
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "nvbench", "cells")


def _stamps(files: Iterable[str]) -> dict[str, list[int] | None]:
    def stamp(file: str) -> list[int] | None:
        try:
            status = os.stat(file)
        except OSError:
            return None
        return [status.st_mtime_ns, status.st_size]

    return {file: stamp(file) for file in files}


def _is_current(folder: Path) -> bool:
    try:
        recorded = json.loads((folder / "inputs.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return False
    return (folder / "cell").exists() and bool(_stamps(recorded) == recorded)


def _inputs(folder: Path, command: list[str]) -> list[str]:
    """Every header that was included, and the files and libraries that the command names."""
    rule = os.fsdecode((folder / "cell.d").read_bytes()).replace("\\\n", " ")
    headers = [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", rule)]
    folders = [word[2:] for word in command if word.startswith("-L")]
    libraries = [
        f"{each}/lib{word[2:]}.{kind}"
        for word in command
        if word.startswith("-l")
        for each in folders
        for kind in ("a", "so")
    ]
    return [file for file in [*headers, *command, *libraries] if os.path.isfile(file)]


def _compile(folder: Path, source: str, command: list[str]) -> None:
    (folder / "inputs.json").unlink(missing_ok=True)
    (folder / _SOURCE).write_text(source, encoding="utf-8")
    draft = folder / "cell.new"
    outputs = ["-MD", "-MF", str(folder / "cell.d"), "-o", str(draft)]
    started = time.time_ns()
    done = subprocess.run(
        [*command, *outputs],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    messages = done.stdout.replace(f"{folder}/", "").strip()
    if done.returncode != 0 or not draft.exists():
        raise CellError(messages or f"The compiler made no program (status {done.returncode}).")
    if messages:
        print(messages, file=sys.stderr)
    # A rename, since another kernel may be running the old program.
    draft.replace(folder / "cell")
    stamps = _stamps(_inputs(folder, command))
    stamps.pop(str(folder / _SOURCE), None)
    # The compiler lists the headers of one source only.
    if sum(word.endswith((".cu", ".cpp", ".cxx", ".cc", ".c")) for word in command) > 1:
        return
    # A header that was saved during the compile may not be the one that was read.
    if not any(stamp and started < stamp[0] <= time.time_ns() for stamp in stamps.values()):
        (folder / "inputs.json").write_text(json.dumps(stamps), encoding="utf-8")


def _remove_unused() -> None:
    for lock in cache_folder().glob("*/lock"):
        with suppress(OSError):
            if time.time() - lock.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(lock.parent)


def build(
    cell: str, options: list[str], toolchain: Toolchain, on_compile: Callable[[], None]
) -> Path:
    """The cell's program. Raises `CellError` with the compiler's messages."""
    # The first line stands where the magic's does, so that lines keep their numbers.
    has_header = re.search(r'^\s*#\s*include\s*[<"]nvbench/nvbench\.cuh', cell, re.MULTILINE)
    source = ("" if has_header else "#include <nvbench/nvbench.cuh>") + f"\n{cell}\n"
    options = options if has_header else ["-DNVBENCH_LEAN_HEADERS", *options]
    identity = [
        source,
        toolchain.version,
        toolchain.command(_SOURCE, options),
        os.getcwd(),
        [os.environ.get(name) for name in _COMPILER_VARIABLES],
    ]
    folder = cache_folder() / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]
    folder.mkdir(parents=True, exist_ok=True)
    # Opening it for writing also marks the folder as used.
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_current(folder):
            on_compile()
            _compile(folder, source, toolchain.command(str(folder / _SOURCE), options))
            _remove_unused()
    return folder / "cell"
