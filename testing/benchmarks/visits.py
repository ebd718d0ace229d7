"""What a race costs, and how often a run that confirms its verdicts is right."""

import gzip
import json
import os
import random
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.entrants import INPUTS
from benchmarks.programs import EXACT, cost_of, load_states, on_standin, values_of
from benchmarks.rows import Figure
from benchmarks.track import Track
from benchmarks.verdicts import REGRESSION_STATUSES

CANDIDATES = 200
GOOD_PICK = 1.01
# The default samples each state for 0.1 s, so that one trial takes minutes.
BRIEFLY = ("--timeout", 0.004)


def _fails(*command: object, **variables: str) -> bool:
    words = list(map(str, command))
    done = subprocess.run(words, env={**os.environ, **variables}, capture_output=True, check=False)
    if done.returncode not in REGRESSION_STATUSES:
        done.check_returncode()
    return done.returncode != 0


def _race(track: Track, lines: list[list[float]], variables: dict[str, str]) -> tuple[float, bool]:
    """Launches per candidate, weighted by their time, and whether the pick is good."""
    times, counts, result = (track.work / name for name in ("times", "counts.json", "race.json"))
    times.write_text("".join(" ".join(map(repr, line)) + "\n" for line in lines))
    flags = f"-q -b candidates -a N=[0:{len(lines) - 1}] --best-of N --race --no-batch".split()
    command = [*on_standin(*EXACT, "--counts", counts), track.program(track.ours, "replay.cu")]
    if _fails(*command, *flags, "--json", result, TIMES=str(times), **variables):
        raise OSError("a state of the race failed")
    true_times = [statistics.fmean(line) for line in lines]
    finalists = [
        (state["measurements"]["cold"]["mean"], true_time)
        for state, true_time in zip(load_states(result), true_times, strict=True)
        if not state.get("is_dropped")
    ]
    spent = json.loads(counts.read_text())["device_seconds"]
    return spent / sum(true_times), min(finalists)[1] <= GOOD_PICK * min(true_times)


def _replays(track: Track, path: Path, scale: float, **variables: str) -> tuple[float, int]:
    with gzip.open(path, "rt") as file:
        lines = [[scale * float(each) for each in line.split(",")] for line in file]
    draws = range(track.sizes(1, 25)[-1])
    races = [_race(track, random.Random(i).sample(lines, CANDIDATES), variables) for i in draws]
    return statistics.fmean(cost for cost, _ in races), sum(is_good for _, is_good in races)


def racing(track: Track) -> Iterator[Figure]:
    """A line of each FILE.csv.gz holds one configuration's launch times, in milliseconds."""
    paths = sorted(track.recorded.glob("*.csv.gz")) if track.recorded else []
    for title, variables in [("at random", {}), ("in recorded order", {"IN_ORDER": "1"})]:
        found = {path.name: _replays(track, path, 1e-3, **variables) for path in paths}
        costs, picks = zip(*found.values(), strict=True)
        found["All"] = statistics.geometric_mean(costs), sum(picks)
        for name, (cost, good) in found.items():
            yield Figure(f"{name}, {title}", f"{cost:.2f} launches a candidate, {good} good picks")


def _visits(result: Path) -> float:
    taken = [next(iter(state["measurements"].values())) for state in load_states(result)]
    return statistics.fmean(len(each.get("runs", [each])) for each in taken)


def _trials(
    track: Track, command: list[object], cases: dict[str, dict[str, str]], count: int
) -> Iterator[tuple[str, list[tuple[bool, list[str], float]]]]:
    """Each trial has a baseline of its own, made with the first case's variables."""
    base, result = track.work / "base.json", track.work / "judged.json"
    found: dict[str, list[tuple[bool, list[str], float]]] = {}
    for runs in [10, 1] * count:
        _fails(*command, "-q", "--runs", runs, "--json", base, **next(iter(cases.values())))
        for name, variables in cases.items():
            has_failed = _fails(*command, "-q", "--baseline", base, "--json", result, **variables)
            verdicts = values_of(result, "nv/baseline/verdict")
            title = f"{name}, against --runs {runs}"
            found.setdefault(title, []).append((has_failed, verdicts, _visits(result)))
        base.unlink()
    yield from found.items()


def _figure(title: str, trials: list[tuple[bool, list[str], float]], among: slice) -> Figure:
    failures, verdicts, visits = zip(*trials, strict=True)
    judged = [each for trial in verdicts for each in trial[among]]
    return Figure(
        title,
        f"{sum(failures)} of {len(trials)} runs fail; {judged.count('SLOW')} of {len(judged)} "
        f"states are SLOW; {statistics.fmean(visits):.1f} visits a state",
    )


def confirming(track: Track) -> Iterator[Figure]:
    program = track.program(track.ours, "replay.cu")
    command = [*on_standin(*EXACT), program, "-b", "wandering", "--no-batch"]
    for title, shared in [("each state by itself", {}), ("all states together", {"SHARED": "1"})]:
        cases = {f"x {factor}": {"FACTOR": factor, **shared} for factor in ("1", "1.03")}
        trials = track.sizes(1, 4 * track.most_runs)[-1]
        for name, found in _trials(track, command, cases, trials):
            yield _figure(f"{name}, processes move {title}", found, slice(None))


def _confirm_short_sweep(track: Track, *flags: object, **variables: str) -> Iterator[Figure]:
    command = [track.program(track.ours, "short_sweep.cpp"), *flags]
    cases = {"Unchanged": variables, "Every tenth state 10% slower": {"SLOWER": "1", **variables}}
    for name, found in _trials(track, command, cases, track.sizes(1, track.most_runs)[-1]):
        yield _figure(name, found, slice(5, None, 10) if "slower" in name else slice(None))


def confirming_on_host(track: Track) -> Iterator[Figure]:
    yield from _confirm_short_sweep(track, *BRIEFLY)


def confirming_by_default(track: Track) -> Iterator[Figure]:
    yield from _confirm_short_sweep(track)


def confirming_at_two_speeds(track: Track) -> Iterator[Figure]:
    """A phase ends many times in each run, or only after several runs."""
    for milliseconds in track.sizes(300, 20_000):
        double = track.work / f"two_speeds_{milliseconds}.so"
        options = ["-O2", "-shared", "-fPIC", f"-DPHASE_MS={milliseconds}"]
        cost_of(["g++", *options, INPUTS / "two_speeds.cpp", "-o", double])
        for figure in _confirm_short_sweep(track, *BRIEFLY, LD_PRELOAD=str(double)):
            yield replace(figure, title=f"{figure.title}, phases of {milliseconds} ms")
