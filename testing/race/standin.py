"""What one default state costs in launches and waits, counted on the stand-in runtime."""

import statistics
from collections.abc import Iterator

from speed.programs import count_state

from race.rows import Count
from race.track import Track

NVBENCH_RULES = ["--stopping-criterion", "stdrel", "--batch-target-time", "0.5"]
COLD_SAMPLES = 2000


def _launches(track: Track, microseconds: int) -> Count:
    program = track.program(track.ours, "one.cu")
    model = ["--kernel-us", microseconds, "--noise", 0.02]
    seeds = range(track.sizes(3, 200)[-1])
    runs = [count_state([*model, "--seed", seed], [program]) for seed in seeds]
    launches = [counts["user_launches"] for _, counts in runs]
    error = max(
        abs(each["mean"] * 1e6 / microseconds - 1) for taken, _ in runs for each in taken.values()
    )
    by_their_rules = count_state(model, [program, *NVBENCH_RULES])[1]["user_launches"]
    return Count(
        f"Launches of a {microseconds:,} us kernel with 2% noise, over {len(seeds)} seeds",
        f"median {statistics.median(launches):,.0f}, at most {max(launches):,}, worst mean "
        f"{error:.2%} off; {by_their_rules:,} with `{' '.join(NVBENCH_RULES)}`",
    )


def counts(track: Track) -> Iterator[Count]:
    yield _launches(track, 10)
    yield _launches(track, 10_000)
    command = [track.program(track.ours, "one.cu"), "--no-batch", "--target-samples", COLD_SAMPLES]
    _, counted = count_state(["--noise", 0.02], command)
    yield Count(
        f"Each of {COLD_SAMPLES:,} cold samples",
        f"{counted['waits'] / COLD_SAMPLES:.3f} waits and "
        f"{counted['harness_launches'] / COLD_SAMPLES:.3f} launches of the framework's own",
    )
