"""The command line, and the loop over the steps."""

from __future__ import annotations

import argparse
import ctypes
import math
import signal
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import (
    explaining,
    inside,
    observers,
    probes,
    project,
    python,
    race,
    repeats,
    sustained,
    sweeps,
)
from .report import Report
from .runner import REPOSITORY, Runner, StepError

REHEARSAL_NOTICE = "REHEARSAL on the stand-in runtime: no figure here is a GPU's."

# Each with its limit in seconds. The clock is watched while the GPU is still idle, and the tests
# come late because they fault and hang on purpose. Steps with no limit share the time that is left.
STEPS: dict[str, tuple[Callable[[Runner, Report], None], float]] = {
    "build": (project.build, 240),
    "device": (probes.device, 20),
    "clock": (probes.clock, 35),
    "timers": (probes.timers, 20),
    "flush": (probes.flush, 20),
    "queue": (probes.queue, 20),
    "spin": (sweeps.spin, 40),
    "stalls": (sweeps.stalls, 45),
    "streams": (sweeps.streams, 20),
    "sustained": (sustained.products, 90),
    "spread": (repeats.spread, 90),
    "runs": (repeats.runs, 240),
    "ab": (repeats.ab, 120),
    "graph": (inside.graph, 15),
    "trace": (inside.trace, 45),
    "explain": (explaining.explain, 45),
    "rotation": (inside.rotation, 15),
    "counters": (inside.counters, 30),
    "nsight": (inside.nsight, 60),
    "machine": (observers.machine, 30),
    "nvtx": (observers.nvtx, 15),
    "profile": (observers.profile, 90),
    "python": (python.libraries, 150),
    "do_bench": (python.do_bench, 120),
    "tuning": (python.tuning, 240),
    "tests": (project.tests, 150),
    "race": (race.nvbench, math.inf),
    "race_cub": (partial(race.nvbench, sweep="race_cub"), math.inf),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gpu-check",
        description="Builds the project with no network, runs its device tests and experiments "
        "on CUDA device 0, and prints figures and verdicts. It changes no GPU setting.",
        epilog="The exit status is 1 if a row is FAILED or MISSED, and 2 if nothing could run.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--deps", type=Path, metavar="DIR", help="the dependencies' folder (default: deps)")
    add("--out", type=Path, metavar="DIR", help="for the results (default: in the build folder)")
    add(
        "--only",
        action="append",
        choices=STEPS,
        metavar="STEP",
        help=f"build, then run just this step; it may repeat ({', '.join(STEPS)})",
    )
    add("--rounds", type=int, default=10, metavar="N", help="repeats of a sweep (default: 10)")
    add("--time-limit", type=float, default=1200, metavar="SECONDS", help="in all (default: 1200)")
    add("--rehearse", action="store_true", help="run shortened steps on the stand-in runtime")
    add("--programs", type=Path, metavar="DIR", help="build nothing, and use this build folder")
    arguments = parser.parse_args()
    for flag, folder in (("--deps", arguments.deps), ("--programs", arguments.programs)):
        if folder and not folder.is_dir():
            parser.error(f"{flag} takes a folder, which '{folder}' is not")
    if arguments.rounds < 2:
        parser.error("--rounds must be at least 2, since one run shows no spread")
    if arguments.programs and "build" in (arguments.only or ()):
        parser.error("--only build contradicts --programs")
    return arguments


def gpu_architecture() -> str:
    """Device 0's, as 90. This makes no context, but keeps the driver up between the steps."""
    driver = ctypes.CDLL("libcuda.so.1")
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    major_attribute, minor_attribute = 75, 76
    if error := (
        driver.cuInit(0)
        or driver.cuDeviceGet(ctypes.byref(device), 0)
        or driver.cuDeviceGetAttribute(ctypes.byref(major), major_attribute, device)
        or driver.cuDeviceGetAttribute(ctypes.byref(minor), minor_attribute, device)
    ):
        raise OSError(f"CUDA driver error {error}")
    return f"{major.value}{minor.value}"


def run_steps(names: list[str], seconds: float, runner: Runner, report: Report) -> None:
    end = time.monotonic() + seconds
    for index, name in enumerate(names):
        step, limit = STEPS[name]
        started = time.monotonic()
        if limit == math.inf and not runner.is_rehearsal:
            limit = (end - started) / sum(STEPS[each][1] == math.inf for each in names[index:])
        # A rehearsal's machine may be small and busy, and no GPU is waiting for it.
        runner.deadline = started + 10 * limit if runner.is_rehearsal else min(started + limit, end)
        report.step = name
        try:
            step(runner, report)
        except Exception as error:  # A fault in one step's own code must not cost the others.
            traceback.print_exc(file=runner.log)
            cause = str(error) if isinstance(error, (StepError, OSError)) else repr(error)
            report.require("the step ended early", cause, False)
        finally:
            report.step_seconds[name] = time.monotonic() - started
            report.save()


def main() -> int:
    arguments = parse_arguments()
    try:
        architecture = "90" if arguments.rehearse else gpu_architecture()
    except OSError as error:
        print(f"gpu-check: there is no GPU to check ({error}); try --rehearse.", file=sys.stderr)
        return 2
    own_build = "build-gpu-rehearsal" if arguments.rehearse else "build-gpu-check"
    build = (arguments.programs or REPOSITORY / own_build).resolve()
    deps = (arguments.deps or REPOSITORY / "deps").resolve()
    out = arguments.out or build / "results"
    try:
        out.mkdir(parents=True, exist_ok=True)
        log = (out / "log.txt").open("w", encoding="utf-8")
    except OSError as error:
        print(f"gpu-check: cannot write to '{out}': {error.strerror}.", file=sys.stderr)
        return 2

    names = [] if arguments.programs else ["build"]
    names += [name for name in STEPS if name != "build" and name in (arguments.only or STEPS)]
    report = Report(out, arguments.rehearse)
    if arguments.rehearse:
        report.say(REHEARSAL_NOTICE)
    with log:
        rounds = 2 if arguments.rehearse else arguments.rounds
        runner = Runner(build, deps, arguments.rehearse, log, architecture, rounds)
        run_steps(names, arguments.time_limit, runner, report)

    verdicts = report.verdicts()
    report.say("Seconds: " + ", ".join(f"{k} {v:.1f}" for k, v in report.step_seconds.items()))
    report.say("Verdicts: " + ", ".join(f"{count} {name}" for name, count in verdicts.items()))
    if arguments.rehearse:
        report.say(REHEARSAL_NOTICE)
    report.save()
    print(f"The results are in {out}.")
    return 1 if verdicts["FAILED"] or verdicts["MISSED"] else 0


if __name__ == "__main__":
    # As an exception, it ends the running program and saves what is known.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
