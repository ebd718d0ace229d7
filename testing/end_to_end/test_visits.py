"""States that are visited again: by `--runs`, to confirm a `--baseline`, and in a `--race`."""

import signal
import statistics
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from cupti_harness import needs_cupti, with_double
from harness import (
    BIN,
    EXACT,
    HOST,
    TOOL,
    figure,
    floats,
    load,
    orders,
    refused,
    run,
    run_states,
    standin,
    states,
    statuses,
    table_rows,
    trail,
)

BASELINE = ("--baseline", "base.json")
RACE = ("--best-of", "Us", "--race")


def visit(*arguments, status=0, model=(), stdin=subprocess.DEVNULL, **variables):
    """Runs the benchmark `sleeps`, whose kernel takes `Us`, and starts a new trail."""
    if "--resume" not in arguments:
        Path("trail").write_text("")
    command = (*standin(*EXACT, *model), BIN / "nvbench.test.visits", "--json", "out.json")
    env = {"TRAIL": "trail", **variables}
    return run(*command, *arguments, env=env, status=status, stdin=stdin)


def found():
    return states(load(validate=False))


def processes(state):
    return [each["process"] for each in state["measurements"]["cold"].get("runs", [])]


def store_baseline(*arguments):
    visit("--no-batch", *arguments)
    Path("out.json").rename("base.json")


def verdicts():
    return [figure(state, "nv/baseline/verdict") for state in found()]


def test_runs_are_fresh_processes_in_new_orders_with_one_row_a_state():
    outcome = visit("--runs", 3, "-a", "Us=[100:105]", FACTORS="1 1.1 1.3")
    assert [sorted(each) for each in orders()] == 3 * [list(range(100, 106))]
    assert len({tuple(each) for each in orders()}) == 3
    assert len(table_rows(outcome.out)) == 1 + 6
    assert "Run 3 of 3:" in outcome.out
    assert "States: 6 passed, 0 skipped, 0 failed." in outcome.out

    state, means = states(load())[0], [100e-6, 110e-6, 130e-6]
    mean, reach = statistics.fmean(means), 4.303 * statistics.stdev(means) / 3**0.5
    for kind, taken in state["measurements"].items():
        assert [each["mean"] for each in taken["runs"]] == pytest.approx(means)
        assert taken["mean"] == figure(state, f"nv/{kind}/time/gpu/mean") == pytest.approx(mean)
        assert taken["interval"]["high"] == pytest.approx(mean + reach, rel=1e-4)
        assert figure(state, f"nv/{kind}/time/gpu/interval/low") == taken["interval"]["low"]
    samples = floats(state["measurements"]["cold"]["samples"])
    for tag, expected in {
        "sample_size": len(samples),
        "time/gpu/min": 100e-6,
        "time/gpu/max": 130e-6,
        "time/gpu/median": statistics.median(samples),
        "time/gpu/stdev/absolute": statistics.stdev(samples),
        "bw/item_rate": 1000 / mean,
    }.items():
        assert figure(state, f"nv/cold/{tag}") == pytest.approx(expected), tag
    assert processes(state) == [0, 1, 2]
    assert table_rows(run(TOOL, "show", "out.json").out) == table_rows(outcome.out)


def test_without_restarts_the_runs_share_a_process():
    visit("--runs", 2, "--no-restart")
    assert orders() == [[100, 100]]
    assert processes(*found()) == [0, 0]


def test_a_program_that_drained_a_pipe_is_not_started_again():
    with subprocess.Popen(["echo", "data"], stdout=subprocess.PIPE) as writer:
        outcome = visit("--runs", 2, stdin=writer.stdout, READ_INPUT="1")
    assert orders() == [[100, 100]]
    assert "its runs share one process" in outcome.err


def test_ranks_with_exact_calls_agree_on_their_visits():
    command = ("--runs", 2, "--exact-calls", 4, "-a", "Us=[100:105]")
    store_baseline(*command)
    first = orders()
    visit(*command, *BASELINE, FACTORS="1.5", status=3)
    assert orders() == first
    assert {figure(state, "nv/cold/sample_size") for state in found()} == {6}


def test_a_crash_in_a_later_run_fails_its_state_and_keeps_the_earlier_ones():
    outcome = visit("--runs", 3, "-a", "Us=100,101", SIGNAL_AT=f"2 {signal.SIGABRT:d}", status=2)
    failed, passed = sorted(found(), key=lambda state: state["status"])
    assert "SIGABRT" in failed["skip_reason"]
    assert failed["measurements"]["cold"]["sample_count"] > 0
    assert len(set(processes(passed))) == 3
    assert "States: 1 passed, 0 skipped, 1 failed." in outcome.out


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_run_that_ends_in_a_later_round_is_partial_and_resumes(number, status):
    command = ("--runs", 3, "-a", "Us=100,101")
    visit(*command, SIGNAL_AT=f"3 {number:d}", status=status)
    if number == signal.SIGKILL:
        (journal,) = Path().glob("*journal*")
        run(TOOL, "show", journal, "--json", "out.json", status=None)
    assert load()["meta"]["partial"]
    assert sorted(len(processes(state)) for state in found()) == [0, 2]
    visit(*command, "--resume")
    assert not load()["meta"]["partial"]
    assert [len(set(processes(state))) for state in found()] == [3, 3]


def test_shards_of_runs_merge():
    for shard in (1, 2):
        visit("--runs", 2, "-a", "Us=[100:103]", "--shard", f"{shard}/2")
        Path("out.json").rename(f"{shard}.json")
    run(TOOL, "merge", "1.json", "2.json", "-o", "out.json")
    assert [processes(state) for state in found()] == 4 * [[0, 1]]


def test_every_run_gets_a_share_of_the_budget():
    (state,) = run_states(HOST, "-b", "sleeps", "-a", "Us=1000", "--runs", 3, "--budget", 0.001)
    assert [each["sample_count"] for each in state["measurements"]["cpu_only"]["runs"]] == [1, 1, 1]


def test_a_stopped_run_is_not_repeated():
    command = (HOST, "-b", "host_fault", "-a", "Kind=stop", "-a", "N=1,2", "--runs", 3)
    assert statuses(run_states(*command, env={"TRAIL": "trail"})) == ["skipped", "skipped"]
    assert len(trail()) == 1


@pytest.mark.parametrize(("factor", "verdict"), [("1", "SAME"), ("0.8", "FAST")])
def test_what_is_no_slower_is_visited_once(factor, verdict):
    store_baseline()
    visit(*BASELINE, FACTORS=factor)
    assert (verdicts(), orders()) == ([verdict], [[100]])


def test_a_slowdown_is_confirmed_in_fresh_processes_or_else_in_this_one():
    store_baseline()
    visit(*BASELINE, FACTORS="1.2", status=3)
    assert (verdicts(), orders()) == (["SLOW"], 3 * [[100]])
    run(TOOL, "compare", "base.json", "out.json", status=3)
    visit(*BASELINE, "--no-restart", FACTORS="1.2", status=3)
    assert (verdicts(), orders()) == (["SLOW"], [3 * [100]])


def test_one_slow_process_does_not_fail_the_run():
    store_baseline()
    visit(*BASELINE, "--no-batch", FACTORS="1.2 1")
    assert verdicts() == ["AMBG"]
    assert len(orders()) == 10


def test_one_far_slower_process_does_not_hide_a_slowdown():
    visit("-a", "Us=100", "--no-batch")
    Path("out.json").rename("base.json")
    visit("-a", "Us=100", *BASELINE, "--no-batch", FACTORS="1.15 1.6 1.15", status=3)


def test_a_time_that_a_race_dropped_passes_no_slowdown():
    visit(*RACE, "-a", "Us=100,150,200")
    Path("out.json").rename("base.json")
    assert "dropped" in visit("-a", "Us=200", *BASELINE, FACTORS="1.2", status=2).err


def test_one_lucky_process_does_not_pass_a_slower_short_kernel():
    short = ("-a", "Us=10", "--no-batch")
    visit(*short, "--runs", 6, FACTORS="0.99 1.01 0.99 1.01 0.99 1.01")
    Path("out.json").rename("base.json")
    visit(*short, *BASELINE, FACTORS="1 1.05", status=3)
    assert verdicts() == ["SLOW"]


@pytest.mark.parametrize("lengths", ["3,4,4,5,5,6,6,7,7,8", "3"])
def test_confirming_against_one_run_adds_to_the_evidence(lengths):
    sweep = ("-a", f"Us={lengths}", "--no-batch")
    store_baseline(*sweep)
    visit(*sweep, *BASELINE, FACTORS="1.1", ONLY="3", status=3)
    assert verdicts()[0] == "SLOW"


def test_a_spent_budget_confirms_nothing():
    store_baseline()
    visit(*BASELINE, "--budget", 1e-6, FACTORS="3", status=3)
    assert orders() == [[100]]


def test_an_interrupted_confirmation_does_not_pass_and_resumes():
    store_baseline()
    visit(*BASELINE, FACTORS="1.2", SIGNAL_AT=f"1 {signal.SIGINT:d}", status=130)
    assert load()["meta"]["partial"]
    visit(*BASELINE, "--resume", FACTORS="1.2", status=3)
    assert processes(*found()) == [0, 1, 2]


def winners(outcome):
    return [row[1] for row in table_rows(outcome.out) if row[-1].startswith("wins")]


def dropped():
    return [state.get("is_dropped", False) for state in found()]


def test_a_race_measures_only_the_winner_of_each_size_in_full():
    flags = ("-a", "Us=900,500,520,700", "-a", "Scale=1,2")
    outcome = visit(*RACE, *flags, model=("--noise", 0.002))
    assert winners(outcome) == ["Us=500", "Us=500"]
    visits = Counter(*orders())
    assert visits[900] == visits[700] == 2
    assert visits[520] > 2
    assert dropped() == 2 * [True, False, True, True]
    slowest, winner, *_ = states(load())
    assert list(slowest["measurements"]) == ["cold"]
    assert slowest["measurements"]["cold"]["sample_count"] == 1
    assert slowest["measurements"]["cold"]["mean"] == pytest.approx(900e-6, rel=0.02)
    assert list(winner["measurements"]) == ["cold", "batch"]
    assert winner["measurements"]["cold"]["method"]["criterion"] == "precision"
    assert processes(winner) == []


def test_a_wrong_leader_fails_and_the_next_one_wins():
    outcome = visit(*RACE, "-a", "Us=300,600,900", WRONG="300", status=2)
    assert statuses(found()) == ["failed", "passed", "passed"]
    assert dropped() == [False, False, True]
    assert winners(outcome) == ["Us=600"]


@pytest.mark.parametrize("tuning", [RACE, RACE[:2]])
def test_what_cannot_launch_is_skipped_unless_nothing_can(tuning):
    flags = ("-a", "Us=300,600")
    visit(*tuning, *flags, TOO_WIDE="300")
    assert statuses(found()) == ["skipped", "passed"]
    assert "cudaErrorInvalidConfiguration" in found()[0]["skip_reason"]
    visit(*tuning, *flags, TOO_WIDE="300", OWN_CHECK="1")
    assert statuses(found()) == ["skipped", "passed"]
    outcome = visit(*tuning, *flags, TOO_WIDE="300 600", status=2)
    assert "States: 0 passed, 1 skipped, 1 failed." in outcome.out
    visit(*tuning, *flags, TOO_WIDE="300", WRONG="600", status=2)
    visit(*flags, TOO_WIDE="300", status=2)


def test_a_shard_need_not_hold_a_rival_that_launches():
    for shard in ("1/2", "2/2"):
        visit(*RACE[:2], "-a", "Us=300,600", "--shard", shard, TOO_WIDE="300")


@needs_cupti
def test_rivals_that_are_only_traced_have_launched():
    visit(*RACE[:2], "-a", "Us=300,600", "--trace-only", TOO_WIDE="300", **with_double())
    assert statuses(found()) == ["skipped"] * 2


def test_repetitions_of_one_process_do_not_show_how_processes_differ():
    sweep = ("-a", "Us=10", "--repetitions", 10)
    store_baseline(*sweep)
    visit(*sweep, "--no-batch", FACTORS="1.025")
    assert "AMBG" in run(TOOL, "compare", "base.json", "out.json").out


@pytest.mark.parametrize("flags", ["--runs 5", "--repetitions 5", "--runs 2 --repetitions 3"])
@pytest.mark.parametrize("metric", ["Own", "nv/cold/time/gpu/min"])
def test_a_figure_without_samples_is_judged_by_its_visits(flags, metric):
    visit("--no-batch", *flags.split(), OWN_FIGURE="1")
    Path("out.json").rename("base.json")
    visit("--no-batch", *flags.split(), OWN_FIGURE="1", FACTORS="1.08")
    load()
    outcome = run(TOOL, "compare", "base.json", "out.json", "--metric", metric, status=3)
    assert "SLOW" in outcome.out


def test_one_repetition_is_confirmed_for_all():
    store_baseline()
    visit(*BASELINE, "--repetitions", 3, FACTORS="1.2", status=3)
    assert orders() == [[100] * 3, [100], [100]]
    assert verdicts() == ["SLOW"] * 3


def test_a_race_goes_on_after_a_crash_and_gives_its_finalists_the_runs():
    flags = ("-a", "Us=300,600,900", "--runs", 2)
    visit(*RACE, *flags, SIGNAL_AT=f"5 {signal.SIGABRT:d}", status=2)
    assert statuses(found()) == ["failed", "passed", "passed"]
    assert [processes(state) for state in found()[1:]] == [[1, 2], [0, 1]]


def test_a_spent_budget_goes_straight_to_the_finalists():
    visit(*RACE, "-a", "Us=500,520,900", "--budget", 1e-6)
    assert orders() == [[500, 520, 900, 500, 520]]


def test_host_code_races_too():
    taken = run_states(HOST, "-b", "sleeps", "-a", "Us=100,50000", *RACE, "--precision", 20)
    assert [state.get("is_dropped") for state in taken] == [None, True]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--runs", 0), "from 1 to 1000"),
        (("--race",), "--best-of"),
        ((*RACE, *BASELINE), "leave out --baseline"),
        ((*RACE, "--repetitions", 2), "leave out --repetitions"),
        ((*RACE, "--exact-calls", 5), "--exact-calls"),
    ],
)
def test_contradictions_are_refused(flags, cause):
    assert cause in refused(HOST, "-b", "sleeps", *flags)
