"""Samples that are left out, and those that must stay. GPU times are the stand-in's."""

import os

import pytest
from harness import HOST, TOOL, figure, read_csv, run, run_states, start, statuses
from measuring_support import KERNEL, batch, cold, measure, traced


def spiked(positions, seconds, length=200_000):
    trace = [KERNEL] * length
    for position in positions:
        trace[position] = seconds
    return traced(trace)


@pytest.mark.parametrize("seconds", [50e-6, 2e-3, 1])
@pytest.mark.parametrize("position", [5, 80, 158])
def test_one_outlier_is_set_aside_and_counted(position, seconds):
    (state,), counts = measure("plain", "--no-batch", model=spiked([position], seconds))
    assert cold(state)["mean"] == pytest.approx(KERNEL)
    assert cold(state)["set_aside"]["outlier"] == 1
    assert counts["user_launches"] <= 3 * 158
    assert sum(count for count, _ in cold(state)["sm_clock_runs"]) == cold(state)["sample_count"]
    assert "1 set aside (outlier 1)" in run(TOOL, "show", "out.json").out


def test_one_outlier_in_a_batch_is_set_aside_too():
    (state,), _ = measure("plain", model=spiked([600], 0.5e-3))
    assert (batch(state)["mean"], batch(state)["set_aside"]["outlier"]) == (
        pytest.approx(KERNEL),
        1,
    )
    assert batch(state)["sample_count"] <= 3 * 10


def test_outliers_that_have_ceased_are_set_aside():
    (state,), counts = measure("plain", "--no-batch", model=spiked([20, 90], 2e-3))
    assert (cold(state)["mean"], cold(state)["set_aside"]["outlier"]) == (pytest.approx(KERNEL), 2)
    assert counts["user_launches"] < 3000


@pytest.mark.parametrize("period", [10, 100, 150])
def test_spikes_that_recur_stay_in_the_mean(period):
    model = traced([KERNEL] * (period - 1) + [100e-6])
    (state,), _ = measure("plain", "--no-batch", model=model)
    assert cold(state)["mean"] == pytest.approx(KERNEL + 90e-6 / period, rel=0.01)
    assert "set_aside" not in cold(state)


def test_recurring_spikes_hide_no_giant():
    trace = ([KERNEL] * 49 + [40e-6]) * 4000
    trace[70] = 20e-3
    (state,), _ = measure("plain", "--no-batch", model=traced(trace))
    assert cold(state)["mean"] == pytest.approx(KERNEL + 30e-6 / 50, rel=0.01)
    assert cold(state)["set_aside"]["outlier"] == 1


def test_a_host_spike_that_fills_the_least_time_is_not_lost():
    for state in run_states(HOST, "-b", "spikes", "--timeout", 0.5):
        assert figure(state, "nv/cpu_only/time/cpu/max") >= 0.11


def test_the_other_criteria_keep_every_sample():
    flags = ("--no-batch", "--target-samples", 100)
    (state,), _ = measure("plain", *flags, model=spiked([50], 1010e-6))
    assert cold(state)["mean"] == pytest.approx(2 * KERNEL)


@pytest.mark.parametrize("first", [6e-3, 3.3e-3, 1.5e-3])
@pytest.mark.parametrize("calls", [2, 3, 5, 8])
def test_the_warm_up_lasts_until_times_are_steady(calls, first):
    (state,), counts = measure("plain", "--no-batch", model=traced([first] * calls + [3e-3] * 5000))
    assert cold(state)["mean"] == pytest.approx(3e-3)
    assert cold(state)["set_aside"]["warm_up"] == calls - 1
    assert cold(state)["sample_count"] >= 10 and counts["user_launches"] < 50


def test_min_samples_counts_those_that_stay():
    model = traced([6e-3] * 5 + [3e-3] * 5000)
    (state,), _ = measure("plain", "--no-batch", "--min-samples", 30, model=model)
    assert cold(state)["sample_count"] >= 30


@pytest.mark.parametrize(("calls", "seconds"), [(12, 3e-3), (150, 20e-6)])
def test_a_cold_time_that_the_batches_contradict_is_taken_again(calls, seconds):
    (state,), _ = measure("plain", model=traced([2 * seconds] * calls + [seconds] * 50_000))
    assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([seconds] * 2)
    assert cold(state)["set_aside"]["warm_up"] >= 10


@pytest.fixture
def on_a_crowded_core():
    pinned = ("taskset", "--cpu-list", min(os.sched_getaffinity(0)))
    rivals = [start(*pinned, "sh", "-c", "while :; do :; done") for _ in range(2)]
    yield lambda *arguments: run_states(*pinned, HOST, *arguments)[0]
    for each in rivals:
        each.kill()
        each.communicate()


def test_preempted_calls_are_set_aside(on_a_crowded_core):
    state = on_a_crowded_core("-b", "computes")
    assert state["measurements"]["cpu_only"]["set_aside"]["preemption"] > 0


def test_calls_that_are_all_preempted_are_said_to_be(on_a_crowded_core):
    state = on_a_crowded_core("-b", "computes", "-a", "Us=30000", "--timeout", 0.5)
    assert any("too busy" in text for text in state["warnings"])


def test_sleep_is_the_calls_own_time(on_a_crowded_core):
    state = on_a_crowded_core("-b", "sleeps", "-a", "Us=2000", "--timeout", 0.5)
    assert figure(state, "nv/cpu_only/time/cpu/min") >= 2e-3


def test_short_calls_are_timed_in_groups_but_not_under_nvbenchs_criteria():
    (grouped,) = run_states(HOST, "-b", "counts_calls", validate=True)
    taken = grouped["measurements"]["cpu_only"]
    assert taken["method"]["launches_per_sample"] > 10
    assert figure(grouped, "nv/cpu_only/sample_size") == taken["sample_count"]
    assert (
        figure(grouped, "calls") >= taken["sample_count"] * taken["method"]["launches_per_sample"]
    )
    (single,) = run_states(HOST, "-b", "counts_calls", "--target-samples", 20)
    assert figure(single, "calls") == 21


def test_a_region_as_short_as_the_clock_is_doubted_in_every_output():
    outcome = run(HOST, "-b", "empty_region", "-q", "--timeout", 0.1, "--csv", "-")
    assert "Warn: empty_region" in outcome.err and "reading the clock" in outcome.err
    headings, row = read_csv(outcome.out)
    assert headings[-1] == "Warnings" and "reading the clock" in row[-1]


@pytest.mark.parametrize(("count", "failing"), [(-1, 5), (2**62, 2), (2**40, 0)])
def test_a_negative_or_overflowing_count_fails_its_state(count, failing):
    found = run_states(HOST, "-b", "declares", "-a", f"Count={count}", status=2 if failing else 0)
    assert statuses(found).count("failed") == failing
    assert all(
        "overflow" in state.get("skip_reason", "overflow") for state in found if state["is_skipped"]
    )


@pytest.mark.parametrize(("period", "first"), [(20, 19), (50, 9)])
def test_spikes_that_only_the_batches_have_met_join_the_cold_mean(period, first):
    seconds = [10e-3 if call == first else 1e-3 for call in range(period)]
    (state,), _ = measure("plain", "--precision", 5, model=traced(seconds))
    assert cold(state)["mean"] == pytest.approx(sum(seconds) / period, rel=0.06)
