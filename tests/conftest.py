import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import DATA, toy_counts

import morfcore

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("EXAMPLES", 60)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# The extras have these only for some platforms and versions of Python.
PLATFORM_PACKAGES = {
    "gigatoken": sys.platform == "linux",
    "kaldifst": sys.platform == "linux",
    "kaldilm": sys.platform == "linux",
    "kenlm": sys.platform == "linux" and sys.version_info < (3, 13),
    "varikn": sys.platform == "linux" and platform.machine() == "x86_64",
}
# What installs each package that is not in the test extra.
GROUPS = {"kenlm": "test-compiled", "varikn": "test-compiled", "transformers": "transformers"}


def pytest_configure(config):
    """MORFCORE_REQUIRE makes a test fail, and not skip, if it cannot import a package.

    It lists, with commas, any of the extras test and test-compiled, and transformers.
    """
    required = set(filter(None, os.environ.get("MORFCORE_REQUIRE", "").split(",")))
    if not required:
        return
    if unknown := required - {"test", *GROUPS.values()}:
        raise pytest.UsageError(
            f"MORFCORE_REQUIRE takes test, test-compiled and transformers, not {min(unknown)!r}"
        )
    import_or_skip = pytest.importorskip

    def import_or_fail(name, *arguments, **keywords):
        __tracebackhide__ = True
        package = name.partition(".")[0]
        if GROUPS.get(package, "test") in required and PLATFORM_PACKAGES.get(package, True):
            import_module(name)
        return import_or_skip(name, *arguments, **keywords)

    patch = pytest.MonkeyPatch()
    patch.setattr(pytest, "importorskip", import_or_fail)
    config.add_cleanup(patch.undo)


@pytest.fixture(scope="session")
def data():
    """The folder of the public corpora."""
    if not any(DATA.glob("*")):
        pytest.skip(f"needs the public corpora in {DATA}; set MORFCORE_DATA")
    return DATA


@pytest.fixture(scope="session")
def model():
    return morfcore.train(toy_counts())


@pytest.fixture
def run(tmp_path, monkeypatch, model):
    """Runs the command in a folder that holds words.txt and toy.morf."""
    monkeypatch.chdir(tmp_path)
    listing = "".join(f"{count} {word}\n" for word, count in toy_counts().items())
    Path("words.txt").write_bytes(listing.encode())
    model.save("toy.morf")

    def run(*arguments, stdin=b"", fails=False, env=None):
        """Standard output; or with `fails`, the one line of the error."""
        command = [sys.executable, "-m", "morfcore", *map(str, arguments)]
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment)
        run.stderr = done.stderr.decode().replace(os.linesep, "\n")
        assert (done.returncode != 0) == fails, run.stderr
        assert "Traceback" not in run.stderr
        if not fails:
            return done.stdout.decode("utf-8", "surrogateescape")
        (message,) = [line for line in run.stderr.splitlines() if ": read as " not in line]
        return message

    return run
