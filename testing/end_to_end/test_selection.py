"""Filters, tags, --shuffle, --repetitions and --shard."""

import collections
import random
import signal
from pathlib import Path

import pytest
from harness import (
    DEVICE,
    HOST,
    TOOL,
    figure,
    load,
    parse,
    read_csv,
    refused,
    run,
    run_states,
    standin,
    states,
    table_rows,
)
from sweep_support import SMALL, SWEEPS, listed_count, names, ran, without_times

JSON = ("--json", "out.json")


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["--filter", "zip*"], ["zipped", "zipped_types"]),
        (["--filter", "zip*", "--exclude", "*types", "--filter", "cases"], ["zipped", "cases"]),
        (["--filter", "single[0]"], ["single[0]"]),
        (["--tag", "od?"], ["single[0]"]),
        ([*SMALL, "--exclude-tag", "odd", "--filter", "[gs]*"], ["grid"]),
        (["-b", "cases", "-b", "grid", "--exclude", "cases"], ["grid"]),
    ],
)
def test_filters(args, expected):
    count = len(ran(*args, *JSON))
    assert [each["name"] for each in load(validate=False)["benchmarks"]] == expected
    assert listed_count(*args) == count


def test_filters_that_leave_nothing_can_be_listed_but_not_run():
    assert listed_count("--filter", "zip") == 0
    assert "No benchmark passes" in refused(SWEEPS, "--filter", "zip", *JSON)


@pytest.mark.parametrize(
    "args",
    [
        *(["--shard", text] for text in ("0/2", "3/2", "1/0", "2", "1/2/3", "-1/2", "a/b")),
        *(["--repetitions", text] for text in ("0", "1.5", "1e9")),
        *(["--shuffle", text] for text in ("-1", "2^32", "soon")),
    ],
)
def test_bad_values_are_refused(args):
    assert f"Cannot use {args[0]}" in refused(SWEEPS, *SMALL, *args, *JSON)


def test_a_shuffled_run_reports_in_sweep_order():
    in_order = ran(*SMALL)
    shuffled = ran(*SMALL, "--shuffle", *JSON, "--md", "out.md")
    assert shuffled != in_order
    assert sorted(shuffled) == sorted(in_order)
    stored = load()
    assert names(stored) == in_order
    seed = stored["meta"]["shuffle_seed"]
    assert f"--shuffle {seed}" in Path("out.md").read_text()
    assert ran(*SMALL, "--shuffle", seed) == shuffled
    assert ran(*SMALL, "--shuffle") != shuffled


def test_a_shuffled_run_reports_device_by_device():
    command = (*standin("--devices", 2), DEVICE, "-b", "plain", "-a", "N=[1:4]", "-d", "1,0")
    found = run_states(*command, "--profile", "--shuffle", 1)
    assert [state["device"] for state in found] == [1] * 4 + [0] * 4


@pytest.mark.parametrize("narrowing", [["--exclude", "grid"], ["-a", "S=y"], ["--shard", "2/3"]])
def test_a_seed_keeps_its_order_among_fewer_states(narrowing):
    whole = ran(*SMALL, "--shuffle", 7)
    part = ran(*SMALL, "--shuffle", 7, *narrowing)
    shared = [name for name in part if name in whole]
    assert 5 < len(shared) < len(whole)
    assert shared == [name for name in whole if name in part]


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_an_unstated_seed_survives_a_restart_and_a_resume(number):
    args = (*SMALL, "--shuffle", *JSON)
    victim = "grid [Size=2^8 S=b]"
    begun = ran(*args, status=None, AT=victim, RAISE=str(number.value))
    if number == signal.SIGKILL:
        begun = begun[:-1] + ran(*args, "--resume")
    stored = load(validate=False)
    assert begun == ran(*SMALL, "--shuffle", stored["meta"]["shuffle_seed"])
    assert names(stored) == ran(*SMALL)


def test_repetitions_are_told_apart_in_every_output():
    out = run(SWEEPS, "-b", "requested", "--repetitions", 2, *JSON, "--csv", "out.csv").out
    expected = [["I8", "1"], ["I8", "2"], ["F64", "1"], ["F64", "2"]]
    assert [s["name"] for s in states(load())] == [f"T={t} Repetition={r}" for t, r in expected]
    assert [row[3:5] for row in read_csv(Path("out.csv").read_text())[1:]] == expected
    assert [row[:2] for row in table_rows(out)] == [["T", "Repetition"], *expected]
    assert listed_count("-b", "requested", "--repetitions", 2) == 4


def test_repetitions_are_one_run_of_one_state_in_a_comparison():
    run(SWEEPS, "-b", "cases", "--repetitions", 3, "--json", "thrice.json")
    run(SWEEPS, "-b", "cases", "--json", "once.json")
    out = run(TOOL, "compare", "thrice.json", "once.json", "--json", "-", "--no-fail").out
    compared = parse(out, validate=False)
    assert compared["not_compared"] == []
    assert [(s["state"], s["reference_runs"], s["new_runs"]) for s in compared["states"]] == [
        (state["name"], 1, 1) for state in states(load("once.json", validate=False))
    ]


def test_shuffled_repetitions_meet_their_baseline_together():
    sweep = (HOST, "-b", "sleeps", "-a", "Us=[1,20000]", "--target-samples", 3, "--min-samples", 3)
    run(*sweep, "--json", "base.json")
    means = [state["measurements"]["cpu_only"]["mean"] for state in states(load("base.json"))]
    judging = ("--baseline", "base.json", "--no-fail")
    found = run_states(*sweep, "--repetitions", 2, "--shuffle", 3, *judging)
    times = [state["measurements"]["cpu_only"]["mean"] for state in found]
    changes = [(times[i] + times[i + 2]) / 2 / means[i] - 1 for i in range(2)]
    judged = [figure(state, "nv/baseline/change") for state in found]
    assert judged == pytest.approx(changes * 2, abs=0.02)


def test_ab_refuses_repetitions():
    assert "--repetitions" in refused(TOOL, "ab", SWEEPS, SWEEPS, "--", "--repetitions=2")


@pytest.mark.parametrize("seed", range(8))
def test_merged_shards_equal_the_whole_run(seed):
    chance = random.Random(seed)
    sizes = chance.sample(range(1, 99), chance.randint(1, 5))
    args = [*SMALL, "-a", f"Size={sizes}", "--repetitions", chance.randint(1, 2)]
    if seed < 2:
        args += ["--filter", "requested", "--filter", "grid", "-a", "S=a", "-a", "Size=1"]
    whole = ran(*args, "--json", "whole.json")
    count = len(whole) + 2 if seed < 2 else chance.randint(2, 7)

    files, shares = [], []
    for number in range(1, count + 1):
        shard = ("--shard", f"{number}/{count}")
        files.append(f"{number}.json")
        shares.append(ran(*args, *shard, "--shuffle", chance.randrange(99), "--json", files[-1]))
        stored = load(files[-1], validate=False)
        assert not stored["meta"]["partial"]
        assert listed_count(*args, *shard) == len(shares[-1])
        for benchmark in stored["benchmarks"]:
            assert all(figure(s, "count") == len(benchmark["states"]) for s in benchmark["states"])
    assert sorted(name for share in shares for name in share) == sorted(whole)
    assert max(map(len, shares)) - min(map(len, shares)) <= 1

    chance.shuffle(files)
    assert run(TOOL, "merge", *files, "-o", "out.json").err == ""
    merged, unsharded = load(validate=False), load("whole.json", validate=False)
    assert merged["meta"]["states"] == unsharded["meta"]["states"]
    assert without_times(merged) == without_times(unsharded)


def test_a_merge_is_partial_until_it_has_every_shard():
    def merge(*files):
        said = run(TOOL, "merge", *files, "-o", "out.json").err
        meta = load()["meta"]
        assert ("A shard is missing" in said) == meta["partial"]
        return meta["partial"], meta["states"]["passed"], meta["states"]["planned"]

    ran("-b", "grid", "--json", "whole.json")
    for number in range(1, 5):
        ran("-b", "grid", "--shard", f"{number}/4", "--json", f"{number}.json")
    assert merge("1.json", "3.json", "3.json") == (True, 8, 16)
    assert merge("out.json", "2.json") == (True, 12, 16)
    assert merge("out.json", "4.json") == (False, 16, 16)
    assert merge("whole.json", "2.json") == (False, 16, 16)

    # As many states of another sweep do not make up for the missing ones.
    ran("-b", "grid", "-a", "S=[p,q,r,s]", "--json", "other.json")
    others = load("other.json")["meta"]["states"]["passed"]
    assert merge("1.json", "2.json", "3.json", "other.json") == (True, 12 + others, 16 + others)
    assert merge("out.json", "4.json") == (False, 16 + others, 16 + others)


def test_a_shard_needs_no_state_of_its_own_in_the_baseline():
    ran("-b", "grid", "-a", "Size=1", "-a", "S=a", "--json", "base.json")
    judged = ("-b", "grid", "-a", "Size=1", "--baseline", "base.json", "--no-fail")
    shares = [ran(*judged, "-a", "S=[a,new]", "--shard", f"{number}/3") for number in (1, 2, 3)]
    assert sorted(map(len, shares)) == [0, 1, 1]
    assert ran(*judged, "--filter", "other", "--allow-empty") == []
    assert "none of the selected" in refused(SWEEPS, *judged, "-a", "S=new", "--shard", "1/2")


def test_each_shard_gets_its_share_of_every_size():
    for number in range(1, 5):
        share = ran("-b", "grid", "--shard", f"{number}/4")
        assert list(collections.Counter(name.split()[1] for name in share).values()) == [1] * 4


def test_shards_are_the_same_in_every_build():
    share = ran("-b", "triangle", "--shard", "1/2")
    assert share == ["triangle [A=1 B=2]", "triangle [A=2 B=2]", "triangle [A=3 B=3]"]


def test_shards_do_not_depend_on_the_number_of_devices():
    def share(devices):
        command = (*standin("--devices", devices), DEVICE, "-b", "plain", "-a", "N=[1:6]")
        found = run_states(*command, "--profile", "--shard", "1/2")
        return [state["axis_values"] for state in found]

    assert share(2) == share(1) * 2


def test_a_value_listed_twice_survives_sharding_and_merging():
    for number in (1, 2):
        ran("-b", "grid", "-a", "Size=[5,5]", "--shard", f"{number}/2", "--json", f"{number}.json")
    run(TOOL, "merge", "1.json", "2.json", "-o", "out.json")
    assert len(states(load(validate=False))) == 8
