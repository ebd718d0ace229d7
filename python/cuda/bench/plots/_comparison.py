"""Draws what `nvbench compare --json` writes."""

from __future__ import annotations

import math
import re
import sys
from typing import Any

from cuda.bench._nvbench import suggest
from cuda.bench.plots._drawing import (
    GREY,
    MOST_LINES,
    Destination,
    Line,
    add_legend,
    draw_lines,
    name_rows,
    wrapped,
)
from matplotlib.patches import Patch

MOST_BARS = 60
_COLORS = {"SLOW": "#d55e00", "FAST": "#009e73", "SAME": "#56a0d3", "AMBG": GREY}

State = dict[str, Any]


def _tables(states: list[State]) -> dict[tuple[str, str], list[State]]:
    """By benchmark and device."""
    tables: dict[tuple[str, str], list[State]] = {}
    for state in states:
        tables.setdefault((state["title"], state["device"]), []).append(state)
    return tables


def _varying_axes(states: list[State]) -> list[str]:
    return [axis for axis in states[0]["axes"] if len({each["axes"][axis] for each in states}) > 1]


def _setting(state: State, axes: list[str]) -> list[str]:
    return [f"{axis}={state['axes'][axis]}" for axis in axes]


def _named_states(states: list[State]) -> list[tuple[str, State]]:
    """What all states of a table share is left out of their names."""
    has_devices = len({state["device"] for state in states} - {""}) > 1
    named = []
    for (title, device), table in _tables(states).items():
        axes = _varying_axes(table)
        place = [title, *device.split()[:1] * has_devices]
        named += [(" ".join(place + _setting(state, axes)), state) for state in table]
    return named


def draw_changes(destination: Destination, comparison: dict[str, Any]) -> None:
    named = _named_states(comparison["states"])

    def interest(index: int) -> tuple[bool, float]:
        state = named[index][1]
        return state["verdict"] in ("SLOW", "FAST"), abs(state["change"] or 0)

    least = comparison["threshold_diff"]
    shown = [
        index
        for index, (_, state) in enumerate(named)
        if state["change"] is None or abs(state["change"]) >= least
    ]
    if not shown:
        print("--threshold-diff hides every state, so no change is plotted.", file=sys.stderr)
        return
    kept = sorted(sorted(shown, key=interest, reverse=True)[:MOST_BARS])
    names, states = zip(*(named[index] for index in kept), strict=True)
    with destination.figure(11, 1.8 + 0.22 * len(states)) as figure:
        plot = figure.subplots()
        plot.use_sticky_edges = False
        band = 100 * comparison["threshold"]
        plot.axvspan(-band, band, color=GREY, alpha=0.15, linewidth=0)
        plot.axvline(0, color=GREY, linewidth=0.8)
        ink = plot.title.get_color()
        for row, state in enumerate(states):
            change = state["change"]
            plot.barh(row, 100 * (change or 0), 0.7, color=_COLORS[state["verdict"]])
            words = state["verdict"] + ("" if change is None else f" {change:+.2%}")
            plot.text(1.01, row, words, transform=plot.get_yaxis_transform(), va="center")
        # A wide interval runs off the plot, rather than shrinking every bar.
        left, right = plot.get_xlim()
        for row, state in enumerate(states):
            if state["low"] is not None and state["high"] is not None:
                plot.hlines(row, 100 * state["low"], 100 * state["high"], ink, linewidth=1)
        lowest, highest = plot.get_xlim()
        plot.set_xlim(max(lowest, 2 * left), min(highest, 2 * right))
        name_rows(plot, names)
        plot.xaxis.set_major_formatter(lambda value, _: f"{value:+g}%" if value else "0")
        plot.xaxis.grid(True)
        metrics = " or ".join(dict.fromkeys(state["metric"] for state in states))
        plot.set_xlabel(f"Change in {metrics}, with its 95% interval and the threshold")
        verdicts = [state["verdict"] for _, state in named]
        counts = [(Patch(color=c), f"{verdicts.count(v):,} {v}") for v, c in _COLORS.items()]
        add_legend(figure, counts, loc="outside lower center", ncols=len(counts))
        remarks = []
        if len(kept) < len(named):
            remarks.append(f"The {len(kept)} of {len(named):,} states that changed most.")
        if left_out := comparison["not_compared"]:
            failed = sum(each["has_failed"] for each in left_out)
            remarks.append(f"Not compared: {len(left_out):,}, of which {failed:,} failed.")
        plot.set_title(" ".join(remarks), loc="left")


def _number(label: str, axis: str) -> float:
    try:
        return 2.0 ** int(label[2:]) if label.startswith("2^") else float(label)
    except ValueError:
        raise ValueError(
            f"Cannot use --plot-along '{axis}': its value '{label}' is not a number."
        ) from None


def _pairs_of_lines(states: list[State], axis: str) -> list[tuple[Line, Line]]:
    others = [each for each in _varying_axes(states) if each != axis]
    pairs: dict[str, tuple[Line, Line]] = {}
    for state in states:
        name = " ".join(_setting(state, others))
        color = f"C{len(pairs)}"
        pair = pairs.setdefault(name, (Line("", color, is_dashed=True), Line(name, color)))
        if math.isfinite(x := _number(state["axes"][axis], axis)):
            for line, value in zip(pair, (state["reference"], state["new"]), strict=True):
                line.points.append((x, value, value, value))
    return [pair for pair in pairs.values() if pair[0].points]


def _file_names(template: str, axis: str, tables: list[tuple[str, str]]) -> list[str]:
    titles = [title for title, _ in tables]
    files = []
    for index, (title, device) in enumerate(tables):
        fields = {
            "benchmark": title,
            "device": device.partition("]")[0].lstrip("[") or "cpu",
            "axis": axis,
            "pair": str(titles[:index].count(title)),
        }
        file = template
        for field in re.findall(r"\{(.*?)\}", template):
            if field not in fields:
                raise ValueError(
                    f"--plot-along-output has no field '{field}'; {suggest(field, list(fields))}"
                )
            # A name from a result must not choose the folder.
            file = file.replace(f"{{{field}}}", re.sub(r"[^\w.+-]|^\.", "_", fields[field]))
        files.append(file)
    if len(set(files)) < len(files):
        raise ValueError(
            f"--plot-along-output gives {len(files)} plots too few names; "
            "put {benchmark} and {pair} in it."
        )
    return files


def draw_along(destination: Destination, comparison: dict[str, Any], axis: str) -> None:
    """One figure for each benchmark and device that has the axis."""
    states = comparison["states"]
    tables = _tables([state for state in states if axis in state["axes"]])
    if not tables:
        known = list(dict.fromkeys(name for state in states for name in state["axes"]))
        raise ValueError(f"No compared state has the axis '{axis}'; {suggest(axis, known)}")
    lines = {place: _pairs_of_lines(table, axis) for place, table in tables.items()}
    template = destination.file
    files = [None] * len(tables) if template is None else _file_names(template, axis, list(tables))
    for (place, pairs), file in zip(lines.items(), files, strict=True):
        first = tables[place][0]
        with destination.figure(10, 5, file) as figure:
            plot = figure.subplots()
            if shown := pairs[:MOST_LINES]:
                draw_lines(plot, [line for pair in shown for line in pair], axis, first["hint"])
            title = wrapped(" on ".join(filter(None, place)), 90)
            if len(shown) < len(pairs):
                title += f"\nThe first {len(shown)} of {len(pairs):,} settings; -a chooses others."
            plot.set_title(title, loc="left")
            plot.set_ylabel(f"{first['metric']} (dashed: reference; solid: new)")
