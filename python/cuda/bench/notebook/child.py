"""Runs a cell's program, and passes on what it prints."""

from __future__ import annotations

import codecs
import os
import re
import select
import signal
import subprocess
import sys
import time
import tty
from collections.abc import Callable
from dataclasses import dataclass

MOST_CHARACTERS = 200_000
KEPT_TAIL = 4000
# How the library draws and erases its progress line on a terminal of the default width.
_PROGRESS = re.compile(r" {80}\r(.{80})|\r\x1b\[K")
# A read may end in the middle of either.
_UNFINISHED = re.compile(r"(?: {80}\r.{0,79}| {1,80}|\r(?:\x1b\[?)?)\Z")


@dataclass(frozen=True)
class Ending:
    # Negative for a signal.
    status: int
    was_interrupted: bool


class _Relay:
    """Prints the start and the end of the output: a kernel's printf runs with every sample."""

    def __init__(self, on_progress: Callable[[str], None]) -> None:
        self._on_progress = on_progress
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._room = MOST_CHARACTERS
        self._tail = ""
        self._held = ""

    def take(self, piece: bytes) -> None:
        text = self._held + self._decoder.decode(piece)
        if lines := list(filter(None, _PROGRESS.findall(text))):
            self._on_progress(lines[-1].rstrip())
        text = _PROGRESS.sub("", text)
        unfinished = _UNFINISHED.search(text, len(text) - 160)
        cut = unfinished.start() if unfinished else len(text)
        self._held = text[cut:]
        self._pass_on(text[:cut])

    def _pass_on(self, text: str) -> None:
        room = max(self._room, 0)
        sys.stdout.write(text[:room])
        self._tail = (self._tail + text[room:])[-KEPT_TAIL:]
        self._room -= len(text)

    def finish(self) -> None:
        self._pass_on(self._held)
        if (left_out := -self._room - KEPT_TAIL) > 0:
            print(f"\n[{left_out:,} characters are left out.]")
        print(self._tail, end="", flush=True)


def _follow(
    process: subprocess.Popen[bytes], terminal: int, relay: _Relay, seconds: float = float("inf")
) -> None:
    """Until the process ends. A profiler's daemon may keep the terminal open for longer."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        has_ended = process.poll() is not None
        if select.select([terminal], [], [], 0 if has_ended else 0.25)[0]:
            try:
                piece = os.read(terminal, 1 << 16)
            except OSError:  # This is how a terminal says that its other end was closed.
                process.wait()
                return
            relay.take(piece)
        elif has_ended:
            return


def run_child(
    command: list[str], environment: dict[str, str], on_progress: Callable[[str], None]
) -> Ending:
    """An interrupt asks the program to write its results and end, and a second one kills it."""
    # On a terminal the program prints line by line, and reports its progress.
    terminal, its_end = os.openpty()
    relay = _Relay(on_progress)
    with open(terminal, "rb", 0), open(its_end, "wb", 0) as its_file:
        tty.setraw(its_end)
        # It stays in the kernel's process group, so that a restart of the kernel ends it too.
        process = subprocess.Popen(
            command,
            env={**environment, "TERM": "xterm"},
            stdin=subprocess.DEVNULL,
            stdout=its_end,
            stderr=its_end,
        )
        its_file.close()
        was_interrupted = False
        try:
            try:
                _follow(process, terminal, relay)
            except KeyboardInterrupt:
                was_interrupted = True
                # Jupyter and terminals signal the whole group, but others only this process.
                _follow(process, terminal, relay, seconds=0.5)
                process.send_signal(signal.SIGINT)
                _follow(process, terminal, relay)
        except KeyboardInterrupt:
            pass
        finally:
            process.kill()
            process.wait()
            relay.finish()
    return Ending(process.returncode, was_interrupted)
