import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import toy_counts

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


@pytest.fixture(scope="session")
def data():
    """The public corpora, which are not part of the repository."""
    folder = Path(os.environ.get("MORFCORE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"needs the public corpora in {folder}; set MORFCORE_DATA")
    return folder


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
        run.stderr = done.stderr.decode()
        assert (done.returncode != 0) == fails, run.stderr
        assert "Traceback" not in run.stderr
        if not fails:
            return done.stdout.decode("utf-8", "surrogateescape")
        (message,) = [line for line in run.stderr.splitlines() if ": read as " not in line]
        return message

    return run
