"""The options, and the sources of libraries for a machine where none is installed."""

import shutil
from pathlib import Path

import pytest
from projects import CMAKE, ROOT, compile_command, configure, run

PACKAGES = ("fmt", "nlohmann_json", "CLI11", "GTest")
NOTHING_INSTALLED = {
    **{f"CMAKE_DISABLE_FIND_PACKAGE_{package}": True for package in PACKAGES},
    "CMAKE_IGNORE_PATH": "/usr/include;/include;/usr/src/googletest",
    "FETCHCONTENT_FULLY_DISCONNECTED": True,
    "NVBench_ENABLE_TESTING": True,
}


@pytest.fixture(scope="module")
def deps(tmp_path_factory):
    if not Path("/usr/src/googletest").exists():
        pytest.skip("the folder is filled from Debian's packages")
    folder = tmp_path_factory.mktemp("deps")
    run(ROOT / "scripts" / "setup", "--deps-folder", folder)
    return folder


def check_sources(build, include_folder, googletest_folder):
    assert f"-isystem {include_folder}" in compile_command(build, "unity_cli_cxx.cxx")
    assert str(googletest_folder) in compile_command(build, "gmock-all.cc")


def test_a_folder_of_dependencies(deps, tmp_path):
    assert sum(path.stat().st_size for path in deps.rglob("*")) < 20e6
    configure(ROOT, tmp_path, CMAKE_PREFIX_PATH=deps, **NOTHING_INSTALLED)
    check_sources(tmp_path, deps / "include", deps / "src" / "googletest")


def test_fetched_libraries_add_no_targets(deps, tmp_path):
    archive = tmp_path / "archive"
    shutil.copytree(deps / "include", archive / "include")
    (archive / "CMakeLists.txt").write_text('message(FATAL_ERROR "This must not be run.")')
    sources = {f"FETCHCONTENT_SOURCE_DIR_NVBENCH_{name.upper()}": archive for name in PACKAGES}
    sources["FETCHCONTENT_SOURCE_DIR_NVBENCH_GTEST"] = deps / "src" / "googletest"
    configure(ROOT, tmp_path / "build", **sources, **NOTHING_INSTALLED)
    check_sources(tmp_path / "build", archive / "include", deps / "src" / "googletest")


def test_options(tmp_path):
    configure(
        ROOT,
        tmp_path,
        NVBench_ENABLE_CUPTI=False,
        NVBench_ENABLE_NVML=False,
        NVBench_ENABLE_TESTING=True,
    )
    features = (tmp_path / "include/nvbench/detail/features.cuh").read_text()
    assert "#undef NVBENCH_HAS_NVML" in features
    assert "#undef NVBENCH_HAS_CUPTI" in features
    assert "nvbench.example.axes" in run(CMAKE, "--build", tmp_path, "--target", "help")
