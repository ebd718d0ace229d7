"""Runs the built programs for the scripts in this folder. NVBENCH_BIN names the build's bin."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("NVBENCH_BIN", ROOT / "build" / "bin"))
HOST = str(BIN / "nvbench.test.host")
DEVICE = str(BIN / "nvbench.test.device")


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def on_standin(*options: object) -> list[str]:
    return [str(ROOT / "scripts" / "on-standin"), *map(str, options), "--"]


def cost_of(command: list[str]) -> Cost:
    """Runs a command that must succeed."""
    # A child of this interpreter would start with the interpreter's own peak memory.
    timed = ["time", "--format", "%U %S %M", *command]
    start = time.perf_counter()
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    wall = time.perf_counter() - start
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(wall, user + system, kilobytes / 1000)


def load_states(path: Path) -> list[Any]:
    benchmarks = json.loads(path.read_text(encoding="utf-8"))["benchmarks"]
    return [state for benchmark in benchmarks for state in benchmark["states"]]
