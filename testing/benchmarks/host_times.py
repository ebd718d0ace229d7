"""Whether CPU-only times are right: against other tools, and on a busy machine."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence

from benchmarks.entrants import INPUTS, Entrant
from benchmarks.programs import ROOT, cost_of, load_states
from benchmarks.rows import Figure
from benchmarks.track import Track

PYTHON_LENGTHS = (1, 50, 500)


def _output(command: Sequence[object], side: Entrant) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, env=side.environment, text=True)


def _means(track: Track, side: Entrant, *command: object) -> list[float]:
    result = track.work / "host_times.json"
    cost_of([*command, "--quiet", "--json", result], env=side.environment)
    return [
        float(summary["data"][0]["value"])
        for state in load_states(result)
        for summary in state["summaries"]
        if summary["tag"] == "nv/cpu_only/time/cpu/mean"
    ]


def _described(seconds: Sequence[float]) -> str:
    spread = statistics.stdev(seconds) / statistics.fmean(seconds) if len(seconds) > 1 else 0
    return f"{statistics.median(seconds) * 1e9:,.0f} ns ± {spread:.1%}"


def _against_google(track: Track) -> Iterator[Figure]:
    google = track.work / "short_calls.google"
    cost_of(["g++", "-O3", INPUTS / "short_calls_google.cpp", "-lbenchmark", "-o", google])
    runs: dict[str, list[list[float]]] = {}
    for _ in range(track.most_runs):
        for side in filter(None, (track.ours, track.peer)):
            name = "ours" if side.is_ours else "NVBench"
            runs.setdefault(name, []).append(
                _means(track, side, track.program(side, "short_calls.cpp"))
            )
        found = json.loads(_output([google, "--benchmark_format=json"], track.ours))["benchmarks"]
        runs.setdefault("Google Benchmark", []).append([each["real_time"] / 1e9 for each in found])
    for index, each in enumerate(found):
        sides = (f"{name} {_described([run[index] for run in of])}" for name, of in runs.items())
        yield Figure(each["name"], "; ".join(sides))


def _against_pyperf(track: Track) -> Iterator[Figure]:
    folder = track.work / "pyperf"
    cost_of([sys.executable, "-m", "pip", "install", "--target", folder, "pyperf"])
    for length in PYTHON_LENGTHS:
        set_up = f"data = list(range({length})); call = lambda: sum(data)"
        measure = f"{set_up}; import cuda.bench; print(cuda.bench.measure(call, cpu=True).mean)"
        ours: list[float] = []
        theirs: list[float] = []
        peers: list[float] = []
        sweep = [sys.executable, INPUTS / "benchmarks.py", "-b", "sums", "-a", f"Length={length}"]
        for _ in range(track.most_runs):
            if track.peer and track.peer.package:
                peers += _means(track, track.peer, *sweep)
            ours.append(float(_output([sys.executable, "-c", measure], track.ours)))
            result = track.folder() / "pyperf.json"
            timeit = ["timeit", "--processes", 1, "--output", result, "--setup", set_up, "call()"]
            environment = {**os.environ, "PYTHONPATH": str(folder)}
            cost_of([sys.executable, "-m", "pyperf", *timeit], env=environment)
            (*_, last) = json.loads(result.read_text())["benchmarks"][0]["runs"]
            theirs.append(statistics.fmean(last["values"]))
        sides = {"ours": ours, "NVBench": peers, "pyperf": theirs}
        described = (f"{name} {_described(runs)}" for name, runs in sides.items() if runs)
        yield Figure(f"Python: sum of {length}", "; ".join(described))


def _when_busy(track: Track) -> Iterator[Figure]:
    demo = track.program(track.ours, str(ROOT / "examples" / "cpu_only.cpp"))
    idle, busy = [], []
    for _ in range(track.most_runs):
        idle.append(_means(track, track.ours, demo))
        count = 2 * len(os.sched_getaffinity(0))
        rivals = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
        try:
            busy.append(_means(track, track.ours, demo))
        finally:
            for each in rivals:
                each.kill()
                each.wait()
    for index in range(len(idle[0])):
        sides = [_described([run[index] for run in of]) for of in (idle, busy)]
        yield Figure(
            f"The demo's state {index + 1}: idle; beside {count} busy processes", "; ".join(sides)
        )


def host_times(track: Track) -> Iterator[Figure]:
    yield from _against_google(track)
    if track.ours.package:
        yield from _against_pyperf(track)
    yield from _when_busy(track)
