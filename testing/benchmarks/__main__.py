"""Races this project against NVIDIA's NVBench, and makes its other published figures.

It builds and installs this project, and installs the peer by pip, in a temporary folder. The two
run each task in turns, up to --runs times or for a few seconds, and the fastest run counts. A ratio
is the peer's figure over ours. A run counts only if it succeeds and its output holds every state.

Without a GPU, the peer is given a driver double and an empty list of devices, with which its
CPU-only benchmarks run. The exit status is 1 if either side failed a task.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import (
    answers,
    compiling,
    edits,
    entrants,
    head_to_head,
    host_times,
    results,
    running,
    standin,
    sweeping,
    verdicts,
    visits,
)
from benchmarks.report import Report
from benchmarks.rows import Figure, Outcome, Row
from benchmarks.track import Track

Groups = dict[str, tuple[str, Callable[[Track], Iterable[Row | Figure]]]]

RACE: Groups = {
    "compile": ("Compiling and linking", compiling.compiling),
    "notebook": ("A notebook", compiling.notebook),
    "start": ("Start-up", running.start_up),
    "sweeps": ("CPU-only sweeps, of ten samples a state", running.sweeps),
    "default": ("A CPU-only sweep by each side's default rule", answers.default_sweep),
    "results": ("Stored results", results.results),
    "gpu": ("On a GPU", running.on_gpu),
    "standin": ("Counts on the stand-in runtime, which are no GPU's", standin.counts),
}
ON_REQUEST: Groups = {
    "host": ("CPU-only times: medians, and the stdev between runs", host_times.host_times),
    "paired": ("Winners that cuda.bench.compare names", head_to_head.head_to_head),
    "planning": ("From the start to the first of a million states", sweeping.planning),
    "budget": ("Whole runs against their --budget", sweeping.budgets),
    "recovery": ("Signals at random moments, and a stall", sweeping.recovery),
    "coverage": ("The stopping rule on synthetic series", standin.coverage),
    "replay": ("The stopping rule on recorded samples", standin.replays),
    "recorded": ("Verdicts on recorded runs", verdicts.recorded),
    "verdicts": ("Verdicts on the stand-in runtime, with 2% noise", verdicts.rates),
    "drift": ("Verdicts on the stand-in runtime, while the time drifts", verdicts.drift),
    "racing": ("--race on recorded search spaces, on the stand-in runtime", visits.racing),
    "confirming": ("--baseline of --runs 10, where processes differ by 1.2%", visits.confirming),
    "confirming-host": ("The same on 120 short CPU-only states", visits.confirming_on_host),
    "confirming-default": ("Those states, with no --timeout", visits.confirming_by_default),
    "two-speeds": ("Those states, as if the host switched speed", visits.confirming_at_two_speeds),
    "edits": ("Edits to a benchmark of CUB, and what is measured after each", edits.edits),
    "library": ("Comparing the kernels of a large library", edits.library),
}
GROUPS = RACE | ON_REQUEST


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/race", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "--only",
        action="append",
        choices=GROUPS,
        help=f"run this group; it may repeat (default: {', '.join(RACE)})",
    )
    add(
        "--recorded",
        type=Path,
        metavar="DIR",
        help="NVBench's --jsonbin results, for the groups replay and recorded; search spaces, "
        "for racing",
    )
    add("--json", type=Path, metavar="FILE", help="also write the rows, with CPU times, here")
    add(
        "--ours",
        type=Path,
        metavar="BUILD",
        help="build nothing, and install from this CMake build folder; its Python package, if it"
        " has one, must suit the python3 on the PATH",
    )
    peer = parser.add_mutually_exclusive_group()
    peer.add_argument(
        "--peer",
        type=Path,
        metavar="DIR",
        help="fetch nothing, and use the peer that `pip install --target DIR` put there",
    )
    peer.add_argument("--no-peer", action="store_true", help="measure this project alone")
    add("--limit", type=float, default=90, metavar="SECONDS", help="stop a run then (default 90)")
    add("--runs", type=int, default=15, help="the most runs of a task (default 15)")
    add("--quick", action="store_true", help="only the smallest inputs")
    options = parser.parse_args()
    if options.runs < 1 or not options.limit > 0:
        parser.error("--runs and --limit must be positive")
    if {"replay", "recorded", "racing"} & set(options.only or ()) and not (
        options.recorded and options.recorded.is_dir()
    ):
        parser.error("the groups replay, recorded and racing need a folder in --recorded")
    return options


def first_gpu(ours: entrants.Entrant) -> str | None:
    listing = subprocess.check_output([ours.tools / "nvbench-ctl", "--jsonlist-devices"])
    return next((device["name"] for device in json.loads(listing)["devices"]), None)


def race(options: argparse.Namespace, work: Path) -> bool:
    """Says whether every task was done."""
    folder = options.peer and options.peer.resolve()
    if not (folder or options.no_peer):
        folder = entrants.fetch_peer(os.environ["NVBENCH_RACE_PEER"], work)
    builds = {}
    if options.ours:
        entrants.install_build(options.ours, work)
        ours = entrants.our_entrant(work, options.ours.resolve() / "python")
    else:
        print("race: building, which takes minutes", file=sys.stderr)
        builds["The library and programs, by CMake"] = entrants.build_library(work)
        builds["Then the Python package, by pip"] = entrants.build_package(work)
        ours = entrants.our_entrant(work, work / "package")
    gpu = first_gpu(ours)
    peer = folder and entrants.peer_entrant(folder, work, bool(gpu))
    track = Track(ours, peer, work, bool(gpu), options.quick, options.limit, options.runs)
    track.build, track.recorded = options.ours, options.recorded and options.recorded.resolve()

    versions = [each.stem for each in folder.glob("cuda_bench-*.dist-info")] if folder else []
    conditions = [
        f"Peer: {', '.join(versions) or 'none'}. GPU: {gpu or 'none'}.",
        f"{len(os.sched_getaffinity(0))} cores, with a load of {os.getloadavg()[0]:.1f}; "
        f"CUDA {entrants.cuda_version()}, Python {platform.python_version()}.",
    ]
    report = Report(conditions, options.json)
    if builds:
        rows = [Row(title, Outcome(cost, 1), Outcome()) for title, cost in builds.items()]
        report.add_group("build", "Building (the peer comes built)", rows)
    for name in dict.fromkeys(options.only or RACE):
        heading, rows_of = GROUPS[name]
        report.add_group(name, heading, rows_of(track))
    return not report.has_failures


def main() -> None:
    options = read_arguments()
    with tempfile.TemporaryDirectory(prefix="nvbench-race-") as work:
        try:
            sys.exit(0 if race(options, Path(work)) else 1)
        except subprocess.CalledProcessError as error:
            sys.exit(f"race: {error}\n{(error.stderr or b'').decode(errors='replace')}")
        except OSError as error:
            sys.exit(f"race: {error}")


main()
