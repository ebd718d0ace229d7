"""Times under an SM clock that rises or falls, on the stand-in runtime."""

from pathlib import Path

import pytest
from harness import EXACT, TOOL, figure, floats, has_feature, run
from measuring_support import KERNEL, batch, cold, doubts, exactly, measure

needs_nvml = pytest.mark.skipif(not has_feature("HAS_NVML"), reason="the build has no NVML")


def megahertz(taken):
    return {round(hz / 1e6) for _, hz in taken["sm_clock_runs"]}


def test_sampling_waits_for_the_clock_to_rise():
    (state,), _ = measure("plain", model=(*EXACT, "--clock-ramp-ms", 300))
    assert cold(state)["mean"] == pytest.approx(KERNEL, rel=0.005)
    assert figure(state, "nv/cold/sm_clock_rate/scaling/percent") == pytest.approx(1, rel=0.005)


def test_throttled_blocks_are_dropped():
    (state,), _ = measure(
        "plain", "--throttle-recovery-delay", "1ms", model=(*EXACT, "--throttle", "1:20:0.5")
    )
    assert cold(state)["dropped_samples"] >= 16
    assert (cold(state)["throttled_samples"], state["warnings"]) == (0, [])
    assert max(floats(cold(state)["samples"])) == pytest.approx(KERNEL)


PLATEAU = (*EXACT, "--kernel-us", 200, "--clock-plateau")


def test_a_clock_that_boosts_late_is_waited_for():
    found, _ = measure("plain", "-a", "N=[1:3]", model=(*PLATEAU, "400:0.9"))
    for state in found:
        assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([200e-6] * 2)
        assert doubts(state) == []


@pytest.mark.parametrize("flags", ["", "--runs 2", "--runs 2 --no-restart", "--graph"])
@pytest.mark.parametrize("milliseconds", [604, 630, 700, 730, 790])
def test_states_before_a_late_rise_are_timed_again(milliseconds, flags):
    model = (*PLATEAU, f"{milliseconds}:0.9")
    found, _ = measure("plain", "-a", "N=[1:3]", *flags.split(), model=model)
    for state in found:
        assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([200e-6] * 2)
        assert len(cold(state).get("runs", [state])) == 1 + ("--runs" in flags)
        assert doubts(state) == []


def test_a_race_is_not_decided_by_a_late_rise():
    flags = ("-a", "N=[1:60]", "--best-of", "N", "--race")
    found, _ = measure("plain", *flags, model=(*PLATEAU, "615:0.9"))
    assert [cold(state)["mean"] for state in found] == pytest.approx([200e-6] * 60)


def test_a_budget_leaves_time_to_time_them_again():
    found, _ = measure("plain", "-a", "N=[1:3]", "--budget", 3, model=(*PLATEAU[1:], "700:0.9"))
    assert [cold(state)["mean"] for state in found] == pytest.approx([200e-6] * 3)


def test_a_time_is_not_replaced_by_one_at_a_lower_clock():
    model = (*PLATEAU, "700:0.9", "--throttle", "1000:0:0.8")
    (first, second, _), _ = measure("plain", "-a", "N=[1:3]", model=model)
    assert [cold(first)["mean"], cold(second)["mean"]] == pytest.approx([200e-6 / 0.9, 200e-6])
    assert ["rose" in "".join(doubts(each)) for each in (first, second)] == [True, False]


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setenv("NVML_DOUBLE_SAMPLE_STRIDE", "0")
    (state,), _ = measure("plain", "--timeout", 0.3, model=(*EXACT[1:], "--kernel-us", 1000))
    assert "before the sustained clock was known" in doubts(state)[0]


def test_an_exact_count_of_calls_is_kept_and_the_rise_is_told():
    flags = ("-a", "N=[1:3]", "--exact-calls", 100)
    found, counts = measure("plain", *flags, model=(*PLATEAU, "630:0.9"))
    assert counts["user_launches"] == 300
    assert ["later rose" in "".join(doubts(each)) for each in found] == [True, False, False]


def test_a_clock_at_its_top_is_not_waited_for():
    _, counts = measure("plain", *exactly(10), "--cache", "warm")
    assert counts["harness_seconds"] < 1e-3


@pytest.mark.parametrize("cap", ["30:0.85", "50:0.97", "30:0.7"])
@pytest.mark.parametrize("microseconds", [50, 200, 3000, 10_000])
def test_cold_is_unthrottled_and_batches_are_sustained(microseconds, cap):
    model = (*EXACT, "--kernel-us", microseconds, "--noise", 0.01, "--power-cap", cap)
    fraction = float(cap.split(":")[1])
    found, _ = measure(
        "plain", "-a", "N=[1,2]", "--graph", "--throttle-recovery-delay", 0, model=model
    )
    for state in found:
        assert cold(state)["mean"] == pytest.approx(microseconds * 1e-6, rel=0.01)
        assert megahertz(cold(state)) == {1980}
        for taken in (batch(state), state["measurements"]["graph"]):
            assert taken["mean"] == pytest.approx(microseconds * 1e-6 / fraction, rel=0.01)
            assert megahertz(taken) == {round(1980 * fraction)}
        assert doubts(state) == [] or fraction < 0.75


@pytest.mark.parametrize("flags", ["--min-time 1", "--min-samples 300", "--target-samples 100"])
def test_long_cold_series_stay_unthrottled(flags):
    model = (*EXACT, "--kernel-us", 1000, "--power-cap", "30:0.85")
    (state,), _ = measure("plain", "--no-batch", *flags.split(), model=model)
    assert max(floats(cold(state)["samples"])) == pytest.approx(1e-3)
    assert 0 < cold(state)["set_aside"]["clock"] <= 6


def test_a_threshold_of_zero_keeps_cold_samples_at_any_clock():
    model = (*EXACT, "--kernel-us", 1000, "--power-cap", "30:0.85")
    flags = ("--no-batch", "--min-time", 1, "--throttle-threshold", 0)
    (state,), _ = measure("plain", *flags, model=model)
    assert cold(state)["mean"] == pytest.approx(1e-3 / 0.85, rel=0.02)


def test_a_launch_that_meets_the_cap_by_itself_starts_unthrottled_and_says_so():
    model = (*EXACT, "--kernel-us", 100_000, "--power-cap", "30:0.85")
    (state,), _ = measure("plain", model=model)
    assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([0.1, 0.1 / 0.85])
    (warning,) = doubts(state)
    assert "through a launch" in warning


@needs_nvml
@pytest.mark.parametrize(("microseconds", "most_seconds"), [(5, 0.015), (1000, 0.08)])
def test_finding_no_cap_costs_little_and_short_launches_nothing(microseconds, most_seconds):
    _, counts = measure("plain", model=(*EXACT, "--kernel-us", microseconds))
    assert counts["device_seconds"] < most_seconds


@pytest.mark.parametrize("stride", [1, 5, 0], ids=["every 20 ms", "every 100 ms", "no samples"])
@pytest.mark.parametrize("milliseconds", [100, 450])
def test_a_cap_that_takes_hold_late_is_found(milliseconds, stride, monkeypatch):
    monkeypatch.setenv("NVML_DOUBLE_SAMPLE_STRIDE", str(stride))
    model = (*EXACT, "--kernel-us", 500, "--power-cap", f"{milliseconds}:0.8")
    (state,), _ = measure("plain", model=model)
    assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([500e-6, 625e-6])


@needs_nvml
def test_a_load_over_the_limit_is_followed_until_it_meets_the_cap():
    model = (*EXACT, "--kernel-us", 1000, "--power-cap", "1500:0.8")
    for state in measure("plain", "-a", "N=[1:3]", model=model)[0]:
        assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([1e-3, 1.25e-3])


@needs_nvml
def test_short_launches_are_searched_on_a_device_with_a_tight_limit():
    (state,), _ = measure("plain", model=(*EXACT, "--kernel-us", 8, "--power-cap", "100:0.8"))
    assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([8e-6, 10e-6])


@needs_nvml
def test_sparse_power_samples_are_waited_for(monkeypatch):
    monkeypatch.setenv("NVML_DOUBLE_SAMPLE_STRIDE", "5")
    _, counts = measure("plain", model=(*EXACT, "--kernel-us", 1000))
    assert 0.1 < counts["device_seconds"] < 0.3


def test_every_state_after_a_lasting_fall_says_so():
    model = (*EXACT, "--kernel-us", 200, "--throttle", "100:0:0.85")
    _, *later = measure("plain", "-a", "N=[1:3]", model=model)[0]
    assert ["clock_fell" in state["warning_codes"] for state in later] == [True, True]


FALLING = (*EXACT, "--kernel-us", 1000, "--noise", 0.05, "--throttle", "30:0:0.85")


def test_sampling_ends_where_the_clock_falls_for_good():
    (state,), _ = measure("plain", "--no-batch", model=FALLING)
    assert (cold(state)["stop_reason"], megahertz(cold(state))) == ("clock_fell", {1980})
    assert cold(state)["mean"] == pytest.approx(1000e-6, rel=0.04)
    (warning,) = state["warnings"]
    assert "did not come back" in warning


def test_a_series_that_must_go_on_starts_anew_at_the_lower_clock():
    (state,), _ = measure("plain", "--no-batch", "--min-samples", 60, model=FALLING)
    assert megahertz(cold(state)) == {1683}
    assert cold(state)["mean"] == pytest.approx(1000e-6 / 0.85, rel=0.01)
    (warning,) = state["warnings"]
    assert "from 1980 to 1683 MHz" in warning


def test_the_samples_that_a_budget_adds_end_at_such_a_fall_too():
    steady = (*EXACT, "--kernel-us", 100)
    (alone,), _ = measure("plain", "--no-batch", model=steady)
    count = cold(alone)["sample_count"]
    capped = (*steady, "--throttle", f"{3 * count}:0:0.85")
    (state,), _ = measure("plain", "--no-batch", "--budget", "2s", model=capped)
    assert cold(state)["mean"] == pytest.approx(100e-6, rel=1e-4)
    assert (cold(state)["stop_reason"], state["warnings"]) == ("criterion", [])
    assert cold(state)["dropped_samples"] > 0
    run(TOOL, "show", "out.json", "--html", "out.html")
    assert "set aside (clock" in Path("out.html").read_text()


def test_a_measurement_waits_for_the_clock_that_the_last_one_pushed_down():
    def clock_seconds(*model):
        _, counts = measure("plain", "-a", "N=[1,2]", *exactly(50), model=(*EXACT, *model))
        return counts["harness_seconds"]

    assert clock_seconds("--throttle", "40:0:0.95") - clock_seconds() == pytest.approx(0.6, rel=0.1)


def test_lasting_throttling_gives_a_flagged_result():
    model = (*EXACT, "--throttle", "0:0:0.5")
    (first, second), _ = measure(
        "plain", "-a", "N=[1,2]", "--throttle-recovery-delay", "1ms", model=model
    )
    assert cold(first)["mean"] == pytest.approx(2 * KERNEL)
    assert cold(first)["dropped_samples"] > cold(second)["dropped_samples"] == 0
    assert all("throttled" in state["warnings"][0] for state in (first, second))
    (unchecked,), _ = measure("plain", "--throttle-threshold", 0, model=model)
    assert unchecked["warnings"] == []
