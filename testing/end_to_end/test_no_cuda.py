"""What is special about a build without CUDA. The other tests of host programs run there too."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BIN, HOST, ROOT, TOOL, has_feature, load, refused, run, run_states, statuses

pytestmark = pytest.mark.skipif(not has_feature("NO_CUDA"), reason="the build has CUDA")

REASON = "this NVBench was built without CUDA"


def test_nothing_of_nvidias_is_linked_or_called():
    for program in (HOST, TOOL):
        assert "cuda" not in run("readelf", "--dynamic", program).out.replace(str(BIN.parent), "")
    symbols = run("nm", "--demangle", "--undefined-only", HOST).out
    assert "nvbench::state" in symbols
    assert "nvtx" not in symbols


def test_a_gpu_benchmark_fails_in_one_sentence():
    env = {"NEEDS_GPU": "1"}
    command = (HOST, "-b", "annotated", "-b", "sleeps", "--run-once")
    found = run_states(*command, env=env, status=2, validate=True)
    assert statuses(found) == ["failed", "passed"]
    assert found[0]["skip_reason"] == f"The benchmark needs a GPU, but {REASON}."
    assert REASON in refused(HOST, "-b", "annotated", "--devices", "0", env=env)


def test_a_result_becomes_a_page():
    run_states(HOST, "-b", "annotated")
    assert not load()["meta"]["context"].get("toolkit")
    run(TOOL, "show", "out.json", "--html", "out.html")
    assert "annotated" in Path("out.html").read_text()


def test_a_project_uses_the_install():
    run("cmake", "--install", BIN.parent, "--prefix", "prefix")
    settings = (f"-DCMAKE_PREFIX_PATH={Path.cwd()}/prefix", "-DLANGUAGES=CXX")
    run("cmake", "-G", "Ninja", "-S", ROOT / "testing/package/consumer", "-B", "build", *settings)
    assert "CUDA" not in Path("build/CMakeCache.txt").read_text()
    run("cmake", "--build", "build", "--target", "own_main")
    assert "count" in run("build/own_main").out


def test_it_is_chosen_where_there_is_no_nvcc():
    folders = [*os.get_exec_path(), "/usr/local/cuda/bin"]
    hidden = [folder for folder in folders if shutil.which("nvcc", path=folder)]
    if any(shutil.which("make", path=folder) for folder in hidden):
        pytest.skip("nvcc cannot be hidden without the other tools")
    names = ("CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT")
    unset = [f"--unset={name}" for name in names]
    ignore = f"-DCMAKE_IGNORE_PATH={';'.join(hidden)}"
    outcome = run("env", *unset, "cmake", "-G", "Ninja", "-S", ROOT, "-B", "build", ignore)
    assert "only CPU benchmarks" in outcome.err
    assert (
        "#define NVBENCH_NO_CUDA" in Path("build/include/nvbench/detail/features.cuh").read_text()
    )
