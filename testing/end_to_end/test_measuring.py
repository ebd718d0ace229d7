"""The measurements, on the stand-in runtime. None of these times is a GPU's."""

import array
import json
import math
import statistics
from pathlib import Path

import pytest
from harness import (
    DEVICE,
    EXACT,
    HOST,
    TOOL,
    figure,
    floats,
    load,
    refused,
    run,
    run_states,
    standin,
    states,
    statuses,
)
from measuring_support import KERNEL, NO_TRIALS, batch, cold, doubts, exactly, measure


@pytest.mark.parametrize("microseconds", [2, 10, 300, 10_000])
def test_default_means_are_within_their_precision(microseconds):
    (state,), _ = measure("plain", model=(*EXACT, "--kernel-us", microseconds, "--noise", 0.02))
    for taken in (cold(state), batch(state)):
        assert taken["mean"] == pytest.approx(microseconds * 1e-6, rel=0.01)
        assert taken["interval"]["low"] < taken["mean"] < taken["interval"]["high"]
        assert taken["interval"]["high"] - taken["mean"] <= max(0.005 * taken["mean"], 50e-9)
        assert (taken["stop_reason"], taken["method"]["criterion"]) == ("criterion", "precision")
    assert batch(state)["mean"] * batch(state)["method"]["launches_per_sample"] >= 0.99e-3
    assert figure(state, "nv/batch/time/gpu/stdev/relative") > 0
    # A slow build of the stand-in, or a busy host, cannot queue a launch in a few microseconds.
    assert [text for text in state["warnings"] if "launch rate" not in text] == []
    assert state["warnings"] == [] or microseconds <= 300


def test_a_finer_precision_takes_more_samples():
    model = (*EXACT, "--kernel-us", 1000, "--noise", 0.05)
    (coarse,), _ = measure("plain", "--precision", "2", model=model)
    (fine,), _ = measure("plain", "--precision", "0.25%", model=model)
    assert cold(fine)["sample_count"] > 5 * cold(coarse)["sample_count"]
    assert batch(fine)["sample_count"] > 5 * batch(coarse)["sample_count"]


def test_every_sample_is_kept_in_order_and_described():
    trace = array.array("f", [(10 + (i * 7) % 13) * 1e-6 for i in range(400)])
    Path("trace.bin").write_bytes(trace.tobytes())
    (state,), counts = measure(
        "plain", *exactly(300), NO_TRIALS, model=(*EXACT, "--trace", "trace.bin")
    )
    samples = floats(cold(state)["samples"])
    assert samples == pytest.approx(trace[1:301].tolist(), rel=1e-5)
    assert counts["user_launches"] == 301
    assert sum(count for count, _ in cold(state)["sm_clock_runs"]) == 300
    q1, median, q3 = statistics.quantiles(samples, method="inclusive")
    expected = {
        "mean": statistics.mean(samples),
        "min": min(samples),
        "max": max(samples),
        "median": median,
        "iqr/absolute": q3 - q1,
        "stdev/relative": statistics.stdev(samples) / statistics.mean(samples),
    }
    assert {key: figure(state, f"nv/cold/time/gpu/{key}") for key in expected} == pytest.approx(
        expected, rel=1e-5
    )


def test_each_sample_has_a_gate_to_itself():
    _, fewer = measure("plain", *exactly(200))
    _, more = measure("plain", *exactly(1200))
    assert more["gates"] - fewer["gates"] == 1000


def test_samples_do_not_keep_one_place_in_the_devices_cycle_of_launches():
    _, fewer = measure("plain", *exactly(200))
    (state,), more = measure("plain", *exactly(1200))
    extra = more["harness_launches"] - fewer["harness_launches"] - 2 * 1000
    assert 400 < extra < 600 + len(cold(state)["sm_clock_runs"])


def wandering_trace():
    trace = array.array("f", [20e-6 + 1e-6 * math.sin(i / 60) for i in range(100_000)])
    Path("trace.bin").write_bytes(trace.tobytes())
    return ("--idle-gap-us", "1e12", "--launch-us", 20, "--trace", "trace.bin")


def test_a_wander_that_may_be_the_hosts_is_not_waited_out():
    (state,), _ = measure("synchronizes", model=wandering_trace())
    taken = cold(state)
    assert (taken["stop_reason"], doubts(state)) == ("host_noise", [])
    assert 0.005 < taken["interval"]["high"] / taken["mean"] - 1 <= 0.15


@pytest.mark.parametrize(
    "arguments",
    [
        "plain --no-batch",
        "synchronizes --precision 0.5",
        "synchronizes --precision 0.1",
        "synchronizes --min-samples 10000000",
        "synchronizes --stopping-criterion stdrel --min-time 100",
    ],
)
def test_only_the_default_precision_allows_for_the_host(arguments):
    (state,), _ = measure(*arguments.split(), "--timeout", 0.3, model=wandering_trace())
    assert cold(state)["stop_reason"] == "timeout"


def test_cpu_time_is_never_below_gpu_time():
    model = ("--kernel-us", 100, "--noise", 0.1, "--idle-gap-us", "1e12")
    found, _ = measure("plain", "-a", "N=[1:8]", *exactly(100), model=model)
    for state in found:
        assert figure(state, "nv/cold/time/cpu/mean") >= figure(state, "nv/cold/time/gpu/mean")
        assert (
            len(floats(cold(state)["cpu_samples"]))
            == figure(state, "nv/cold/time/cpu/sample_size")
            == 100
        )


@pytest.mark.parametrize(
    ("cache", "flushes", "memsets"), [("cold", 30, 0), ("dirty", 0, 30), ("warm", 0, 0)]
)
def test_cache_policy(cache, flushes, memsets):
    _, fewer = measure("plain", "--cache", cache, *exactly(20), NO_TRIALS)
    (state,), more = measure("plain", "--cache", cache, *exactly(50), NO_TRIALS)
    assert [more[key] - fewer[key] for key in ("flushes", "harness_memsets")] == [flushes, memsets]
    assert cold(state)["method"]["cache"] == cache
    assert cold(state)["mean"] == pytest.approx(KERNEL)


def test_persisting_lines_are_reset_before_every_sample():
    _, fewer = measure("plain", *exactly(20), NO_TRIALS)
    _, more = measure("plain", *exactly(50), NO_TRIALS)
    assert more["persisting_resets"] - fewer["persisting_resets"] == 30


def test_nvbenchs_lengths_can_be_had_back():
    (state,), _ = measure("plain", "--min-time", "0.05", "--batch-target-time", "0.1")
    assert cold(state)["method"]["criterion"] == "stdrel"
    assert figure(state, "nv/cold/sample_size") == pytest.approx(5000, abs=2)
    assert figure(state, "nv/batch/sample_size") == pytest.approx(10_000, abs=110)


def test_entropy_stops_on_a_stepped_timer():
    model = (*EXACT, "--noise", 0.05, "--timer-step-ns", 1024)
    (state,), _ = measure("plain", "--stopping-criterion", "entropy", model=model)
    assert (cold(state)["stop_reason"], cold(state)["method"]["criterion"]) == (
        "criterion",
        "entropy",
    )
    assert cold(state)["mean"] == pytest.approx(KERNEL, rel=0.05)


def test_min_samples_and_warm_up_runs():
    flags = ("--min-samples", 700, "--cold-warmup-runs", 5, NO_TRIALS)
    (state,), counts = measure("plain", *flags, *exactly(20))
    assert (cold(state)["sample_count"], counts["user_launches"]) == (700, 705)


def test_a_timeout_keeps_the_samples_and_warns():
    (state,), _ = measure("plain", "--timeout", "20ms", *exactly("1e7"))
    assert cold(state)["stop_reason"] == "timeout"
    assert cold(state)["mean"] == pytest.approx(KERNEL)
    assert "timed out" in state["warnings"][0]


def test_skip_time():
    assert statuses(measure("plain", "--skip-time", "20us")[0]) == ["skipped"]
    assert statuses(measure("plain", "--skip-time", "5us")[0]) == ["passed"]


@pytest.mark.parametrize(
    ("flag", "launches", "profiled"), [("--profile", 2, 1), ("--run-once", 1, 0)]
)
def test_single_runs(flag, launches, profiled):
    (state,), counts = measure("plain", flag)
    assert (counts["user_launches"], counts["profiled_launches"], counts["gates"]) == (
        launches,
        profiled,
        0,
    )
    assert counts["profiler_starts"] == counts["profiler_stops"] == profiled
    assert list(state["measurements"]) == ["cold"]
    assert (cold(state)["stop_reason"], cold(state)["interval"]) == ("run_once", None)
    assert load()["meta"]["partial"] is False


def test_rates_come_from_the_counts_before_exec():
    (state,), _ = measure("rates")
    peak = load()["devices"][0]["global_memory_bus_bandwidth"]
    assert figure(state, "nv/cold/bw/item_rate") == pytest.approx(1000 / KERNEL)
    assert figure(state, "nv/cold/bw/global/bytes_per_second") == pytest.approx(5000 / KERNEL)
    assert figure(state, "nv/cold/bw/global/utilization") == pytest.approx(5000 / KERNEL / peak)
    assert figure(state, "nv/element_count/After") == 7


def test_an_integrated_gpu_has_no_peak_to_compare_with():
    command = (*standin(*EXACT, "--integrated"), DEVICE, "-b", "rates", "-a", "Words=1G")
    shown = run(*command, "--json", "out.json").out
    assert "GlobalMem BW" in shown
    assert "BWUtil" not in shown
    assert "peak" not in shown.lower()
    assert load()["devices"][0]["global_memory_bus_bandwidth"] == 0


def test_bandwidth_above_the_peak_is_doubted():
    (state,), _ = measure("rates", "-a", "Words=1G")
    assert "peak" in state["warnings"][0]


def test_work_on_stream_zero_is_timed():
    (state,), _ = measure("stream_zero")
    assert [cold(state)["mean"], batch(state)["mean"]] == pytest.approx([KERNEL] * 2)


@pytest.mark.parametrize("overhead", [0, 2])
def test_a_stream_must_be_declared_to_be_timed(overhead):
    model = (*EXACT, "--event-overhead-us", overhead, "--kernel-us", 15)
    (declared, undeclared), _ = measure("other_stream", "--no-batch", model=model, status=2)
    assert declared["warnings"] == []
    assert "outlasts the timed stream" in undeclared["skip_reason"]


def test_a_sync_launcher_is_ungated_and_its_host_time_counts():
    (state,), counts = measure("synchronizes", "-a", "PauseMs=1", *exactly(10), model=())
    assert cold(state)["mean"] > 1e-3
    assert (counts["gates"], cold(state)["method"]["gated"], state["warnings"]) == (0, False, [])
    assert cold(state)["dropped_samples"] == 0


def test_the_sync_tag_turns_batches_off():
    (state,), _ = measure("synchronizes")
    assert list(state["measurements"]) == ["cold"]


@pytest.mark.parametrize(
    ("benchmark", "args", "model", "launches"),
    [
        ("synchronizes", ["-a", "Tagged=0"], [], 1),
        ("many_launches", ["-a", "Count=2000"], [], 2000),
        ("plain", [], ["--launch-blocking"], 1),
    ],
)
def test_a_stalled_gate_is_given_up_with_one_note(benchmark, args, model, launches):
    (state,), _ = measure(benchmark, *args, model=(*EXACT, *model))
    assert floats(cold(state)["samples"]) == pytest.approx(
        [launches * KERNEL] * cold(state)["sample_count"]
    )
    assert cold(state)["method"]["gated"] is False
    (note,) = doubts(state)
    assert "exec_tag::sync" in note


@pytest.mark.parametrize(("benchmark", "launches"), [("many_launches", 100), ("loads_late", 1)])
def test_a_passing_stall_keeps_the_gate(benchmark, launches):
    (state,), _ = measure(benchmark, *exactly(200))
    assert cold(state)["mean"] == pytest.approx(launches * KERNEL)
    assert (cold(state)["method"]["gated"], state["warnings"]) == (True, [])


@pytest.mark.parametrize("pause", [1, 120])
def test_the_gate_hides_a_slow_host(pause):
    (state,), _ = measure(
        "slow_host", "-a", f"PauseMs={pause}", "--min-samples", 3, *exactly(3), model=()
    )
    assert cold(state)["mean"] == pytest.approx(KERNEL)


def test_disabling_the_gate_shows_a_slow_host():
    (state,), counts = measure("slow_host", "--disable-blocking-kernel", *exactly(10), model=())
    assert cold(state)["mean"] > 1e-3
    assert counts["gates"] == 0


def test_timed_regions_add_up():
    found, _ = measure("timed_regions")
    assert [cold(state)["mean"] for state in found] == pytest.approx([KERNEL, 2 * KERNEL])
    assert all(
        list(state["measurements"]) == ["cold"] and cold(state)["method"]["gated"]
        for state in found
    )


@pytest.mark.parametrize(
    ("choice", "devices"), [("all", [0, 1, 2]), ("2", [2]), ("0,1", [0, 1]), ("[1,1]", [1])]
)
def test_devices_run_one_after_another(choice, devices):
    found, _ = measure(
        "plain", "-a", "N=[1,2]", "-d", choice, "--profile", model=(*EXACT, "--devices", 3)
    )
    assert [state["name"] for state in found] == [
        f"Device={d} N={n}" for d in devices for n in (1, 2)
    ]


def test_a_missing_device_is_refused():
    assert "3" in refused(*standin("--devices", 2), DEVICE, "-d", 3)


def test_device_resources_stay_flat():
    _, few = measure("plain", "-a", "N=[1:3]")
    _, many = measure("plain", "-a", "N=[1:300]")
    for key in ("peak_streams", "peak_device_bytes", "live_streams"):
        assert many[key] == few[key]
    assert many["peak_events"] <= 128
    assert many["device_resets"] == 0


def test_cpu_only_samples_carry_the_cpu_clock():
    run(HOST, "-b", "computes", "--timeout", 0.02, "--runs", 2, "--jsonbin", "own.json")
    run(TOOL, "show", "own.json", "--json", "read.json")
    for state in states(load("read.json")):
        taken = state["measurements"]["cpu_only"]
        counts, clocks = zip(*taken["cpu_clock_runs"], strict=True)
        assert sum(counts) == taken["sample_count"]
        mean = figure(state, "nv/cpu_only/cpu_clock_rate/mean")
        assert 1e8 < min(clocks) - 1 < mean < max(clocks) + 1 < 1e10
        assert mean == pytest.approx(sum(each["cpu_clock"] for each in taken["runs"]) / 2)
    # NVBench's scripts take these files for SM clocks.
    assert not Path("own.json-freqs-bin").exists()


def test_cpu_only_states_make_no_cuda_call():
    command = (*standin("--counts", "counts.json"), HOST, "-b", "sleeps", *exactly(20))
    (state,) = run_states(*command, validate=True)
    assert set(json.loads(Path("counts.json").read_text()).values()) == {0}
    mean = figure(state, "nv/cpu_only/time/cpu/mean")
    assert figure(state, "nv/cpu_only/time/cpu/min") >= 100e-6
    assert figure(state, "nv/cpu_only/bw/item_rate") == pytest.approx(1000 / mean)
    assert figure(state, "nv/cpu_only/bw/global/bytes_per_second") == pytest.approx(4000 / mean)
    assert state["device"] is None


@pytest.mark.parametrize("percent", [0.1, 0.03])
def test_a_chosen_precision_is_delivered_below_the_default_floor(percent):
    (state,), _ = measure("plain", "--precision", percent, model=(*EXACT, "--noise", 0.02))
    for taken in (cold(state), batch(state)):
        assert taken["stop_reason"] == "criterion"
        assert taken["interval"]["high"] / taken["mean"] - 1 <= percent / 100


def test_a_chosen_precision_that_is_out_of_reach_is_said_to_be():
    flags = ("--precision", 1e-4, "--timeout", "50ms")
    (state,) = run_states(HOST, "-b", "counts_calls", *flags)
    assert state["measurements"]["cpu_only"]["stop_reason"] == "timeout"
    assert any("before 'precision' was met" in text for text in state["warnings"])


def test_a_slow_host_makes_short_batches_that_show_its_pace():
    (state,), counts = measure("host_paced", model=("--kernel-us", 2))
    assert cold(state)["mean"] == pytest.approx(2e-6)
    assert batch(state)["method"]["launches_per_sample"] <= 2
    assert batch(state)["mean"] >= 0.99e-3
    assert counts["user_launches"] < 2000


def test_no_batch_follows_a_cold_timeout():
    (state,), counts = measure("plain", "--timeout", "50ms", model=("--kernel-us", 100_000))
    assert (list(state["measurements"]), counts["user_launches"]) == (["cold"], 2)
    assert any("Batch GPU is missing" in text for text in state["warnings"])


@pytest.mark.parametrize(
    ("command", "model"),
    [
        ("plain", ()),
        ("plain --graph --kernel-time --timeout 1us --budget 1us --skip-time 1", ()),
        ("plain --cold-warmup-runs 50 --cold-max-warmup-walltime 1ns", ()),
        ("plain", ("--kernel-us", 10_000, "--throttle", "3:5:0.5")),
        ("plain", ("--kernel-us", 10_000, "--power-cap", "30:0.8")),
        ("plain", ("--launch-blocking",)),
        ("synchronizes -a Tagged=0", ()),
        ("loads_late", ()),
    ],
)
def test_exact_calls_hold_whatever_happens(command, model):
    (state,), counts = measure(*command.split(), "--exact-calls", 20, model=(*EXACT, *model))
    assert counts["user_launches"] == 20
    assert cold(state)["mean"] == pytest.approx(10e-3 if "--kernel-us" in model else KERNEL)


def test_a_single_exact_call_is_timed_without_a_gate():
    (state,), counts = measure("plain", "--exact-calls", 1)
    assert (cold(state)["mean"], counts["user_launches"]) == (pytest.approx(KERNEL), 1)


def test_exact_calls_that_all_stall_fail():
    (state,), _ = measure("synchronizes", "-a", "Tagged=0", "--exact-calls", 2, status=2)
    assert "Every call stalled" in state["skip_reason"]


def test_only_the_devices_that_are_used_get_a_context():
    _, counts = measure("plain", "-d", 1, model=(*EXACT, "--devices", 3))
    assert counts["contexts"] == 1


def test_persisting_lines_can_be_turned_off():
    _, fewer = measure("plain", *exactly(20))
    (state,), more = measure("plain", "--disable-persisting-l2-cache", *exactly(20))
    assert more["persisting_resets"] == fewer["persisting_resets"] + 1
    assert cold(state)["mean"] == pytest.approx(KERNEL)
