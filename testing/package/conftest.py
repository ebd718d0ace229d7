import pytest

pytest.register_assert_rewrite("projects")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install of the build under test, moved after it was made."""
    import projects  # noqa: PLC0415 - only after the registration above.

    folder = tmp_path_factory.mktemp("install")
    projects.run(projects.CMAKE, "--install", projects.BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved prefix")
