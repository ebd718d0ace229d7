"""--columns, --relative-to and --best-of."""

import json
import random
from pathlib import Path

import pytest
from harness import BIN, TOOL, load, read_csv, refused, run, table_rows
from stored_runs import State, write

LIVE = (BIN / "nvbench.test.set_up", "-b", "inputs")


def records(text):
    headings, *rows = read_csv(text)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def shown(of_states, *flags, **options):
    write("in.json", of_states, **options)
    return records(run(TOOL, "show", "in.json", "--csv", "-", *flags).out)


def grid(microseconds, **fields):
    """States from {(Block, N): time}; a time of None is skipped."""
    return [
        State({"Block": block, "N": n}, (time or 1) * 1e-6, skip="" if time else "no", **fields)
        for (block, n), time in microseconds.items()
    ]


def column(rows, heading):
    return {(int(row["Block"]), int(row["N"])): row[heading] for row in rows}


def headings(*flags):
    return table_rows(run(*LIVE, *flags).out)[0]


def test_columns_are_added_dropped_and_chosen():
    default = headings()
    assert headings("--columns", "+median,+Samples") == [*default, "Median CPU Time"]
    assert headings("--columns=-Noise") == [each for each in default if each != "Noise"]
    chosen = headings("--columns", "seed, nv/cpu_only/walltime", "--columns", "mean")
    assert chosen == ["K", "N", "seed", "Walltime", "CPU Time"]


def test_live_tables_are_those_of_show_even_after_a_crash():
    flags = ("--columns", "+median,-Noise", "--relative-to", "K=1", "--best-of", "K")
    outputs = ("--csv", "live.csv", "--md", "live.md", "--json", "out.json")
    run(*LIVE, *flags, *outputs, "--fault", "crash", status=2)
    run(TOOL, "show", "out.json", *flags, "--csv", "show.csv", "--md", "show.md")
    assert Path("live.csv").read_text() == Path("show.csv").read_text()
    assert table_rows(Path("live.md").read_text()) == table_rows(Path("show.md").read_text())
    rows = records(Path("live.csv").read_text())
    # The first state failed, and single samples cannot tell the last two apart.
    assert [row["Best"] for row in rows] == ["", "only", "tie", "tie"]
    assert [row["Speedup"] for row in rows[:3]] == ["", "", "1"]
    assert "standing" not in json.dumps(load())


def test_repetitions_are_pooled_in_any_order():
    flags = ("--best-of", "K", "--relative-to", "K=2", "--csv", "-")
    order = ("--repetitions", "3", "--shuffle", "5", "--json", "out.json")
    live = records(run(*LIVE, *flags, *order, "--fault", "crash", status=2).out)
    assert live == records(run(TOOL, "show", "out.json", *flags).out)
    findings = {(row["K"], row["N"], row["Speedup"], row["Best"]) for row in live}
    assert (len(live), len(findings)) == (12, 4)
    assert findings > {("1", "1", "", ""), ("2", "1", "1", "only")}


def test_a_speedup_is_over_the_state_with_the_same_other_values():
    times = {(1, 1): 100, (2, 1): 50, (1, 2): 300, (2, 2): 400, (1, 3): None, (2, 3): 9, (2, 4): 9}
    states = grid(times)
    random.Random(1).shuffle(states)
    rows = shown(states, "--relative-to", "Block=1", has_samples=True)
    speedup, low, high = (column(rows, f"{each}Speedup") for each in ("", "Low ", "High "))
    for key, truth in {(2, 1): 2, (2, 2): 0.75}.items():
        assert 0.98 * truth < float(low[key]) < truth < float(high[key]) < 1.02 * truth
        assert float(speedup[key]) == pytest.approx(truth, rel=0.005)
    assert (speedup[1, 1], low[1, 1]) == ("1", "")
    assert speedup[1, 3] == speedup[2, 3] == speedup[2, 4] == ""

    both = shown(states, "--relative-to", "Block=1", "--relative-to", "N=1")
    assert float(column(both, "Speedup")[2, 2]) == pytest.approx(0.25, rel=0.005)


def test_devices_are_kept_apart():
    states = grid({(1, 1): 100, (2, 1): 50}) + grid({(1, 1): 10, (2, 1): 40}, device=1)
    rows = shown(states, "--relative-to", "Block=1", "--best-of", "Block", gpus=("A", "B"))
    assert [round(float(row["Speedup"]), 2) for row in rows] == [1, 2, 1, 0.25]
    assert [row["Best"] for row in rows] == ["", "best", "best", ""]


def test_nothing_wins_while_rivals_ran_only_on_another_gpu():
    states = grid({(1, 1): 100, (2, 1): 50, (1, 2): 9, (2, 2): None})
    states += grid({(3, 1): 10, (1, 2): 9, (2, 2): 5}, device=1)
    rows = shown(states, "--best-of", "Block", gpus=("A", "A"))
    assert [row["Best"] for row in rows] == ["", "tie", "only", "", "tie", "", "best"]
    assert "undecided; 2 more ran" in run(TOOL, "show", "in.json", "--best-of", "Block").out


def test_a_winner_must_beat_every_rival():
    times = {(1, 1): 100, (2, 1): 80, (3, 1): None, (1, 2): 200, (2, 2): 201, (3, 2): 300}
    best = column(shown(grid(times), "--best-of", "Block"), "Best")
    assert list(best.values()) == ["", "best", "", "tie", "tie", ""]
    *_, heading, first, second = table_rows(run(TOOL, "show", "in.json", "--best-of", "Block").out)
    assert heading == ["N", "Fastest", "Time", "Rivals", "Result"]
    assert (first[1], first[3], first[4][:22]) == ("Block=2", "1", "wins; the next takes 2")
    assert (second[1], second[3], second[4]) == ("Block=1", "2", "tie with Block=2")

    overall = column(shown(grid(times), "--best-of", "Block,N"), "Best")
    assert [key for key, word in overall.items() if word] == [(2, 1)]


def test_a_lead_that_beats_one_rival_may_be_luck_among_many():
    def leaders_word(rivals):
        times = {(0, 1): 5, (1, 1): 5.08, **{(2 + i, 1): 10 for i in range(rivals - 1)}}
        return shown(grid(times, noise=0), "--best-of", "Block")[0]["Best"]

    assert (leaders_word(1), leaders_word(200)) == ("best", "tie")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--best-of", "K,M"), "there is no axis 'M'"),
        (("--relative-to", "M=1"), "there is no axis 'M'"),
        (("--relative-to", "K"), "gives no values"),
        (("--relative-to", "K=3"), "no state has that value"),
        (("--relative-to", "K=[1,2]"), "name one"),
        (("--relative-to", "K=x"), "Cannot use --relative-to 'K=x'"),
        (("--columns", "median,,min"), "a name is empty"),
    ],
)
def test_what_matches_nothing_is_refused_before_measuring(flags, words):
    assert words in refused(*LIVE, *flags, "--json", "out.json")


def test_an_unknown_column_is_told_of_after_a_run_and_refused_by_show():
    assert "did you mean 'median'?" in run(*LIVE, "--columns", "+mediann", "--json", "out.json").err
    assert "did you mean 'median'?" in refused(TOOL, "show", "out.json", "--columns", "+mediann")
