"""Clean virtual environments outside the checkout. `scripts/test --wheel` runs these tests."""

import shutil

import pytest

pytest.register_assert_rewrite("environments")

from environments import ROOT, WHEEL, Environment, run  # noqa: E402


@pytest.fixture(autouse=True)
def _work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A repository of the working tree, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    listing = run("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listing.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Everything")
    return folder


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("from wheel"))
    environment.install(WHEEL)
    return environment


@pytest.fixture(scope="session")
def from_git(tmp_path_factory, repository):
    environment = Environment(tmp_path_factory.mktemp("from-git"))
    # No optimisation and one architecture keep the build short.
    settings = ("cmake.build-type=None", "cmake.define.CMAKE_CUDA_ARCHITECTURES=75")
    options = [f"--config-settings={each}" for each in settings]
    environment.install(*options, f"git+{repository.as_uri()}")
    return environment


@pytest.fixture(params=["from_wheel", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)
