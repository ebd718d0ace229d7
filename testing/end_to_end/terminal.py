"""A pseudo-terminal, and the little of a terminal's screen that the tests need."""

import contextlib
import fcntl
import os
import re
import select
import struct
import termios

from harness import start

COLUMNS = 200


class Terminal:
    """Runs a command with `streams` on a terminal of its own."""

    def __init__(self, *command, streams=("stdin", "stdout", "stderr"), columns=COLUMNS, env=None):
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, columns, 0, 0))

        def take_terminal():
            os.setsid()
            fcntl.ioctl(slave, termios.TIOCSCTTY, 0)

        self.process = start(
            *command,
            env={"TERM": "xterm", "NO_COLOR": "", **(env or {})},
            preexec_fn=take_terminal,
            **dict.fromkeys(streams, slave),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def type(self, text):
        os.write(self.master, text.encode())

    def read(self, until=None):
        """Reads until the text has come, or else until the command has ended."""
        data = b""
        with contextlib.suppress(OSError):
            while until is None or until.encode() not in data:
                assert select.select([self.master], [], [], 60)[0], data
                data += (more := os.read(self.master, 65536))
                if not more:
                    break
        return data.decode()


def screen(text, columns=COLUMNS):
    """The rows that are left. As in a VT100, a full row wraps only at the next character."""
    rows, column = [""], 0
    for token in re.findall(r"\x1b\[[0-9;]*[mK]|[^\x1b]", text):
        if token == "\r":
            column = 0
        elif token == "\n":
            rows.append("")
        elif token == "\x1b[K":
            rows[-1] = rows[-1][:column]
        elif len(token) == 1:
            if column == columns:
                rows.append("")
                column = 0
            rows[-1] = rows[-1][:column].ljust(column) + token + rows[-1][column + 1 :]
            column += 1
    return [row.rstrip() for row in rows]
