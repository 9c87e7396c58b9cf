"""The `morfcore` command: it picks an interface, and turns every failure into one line.

The interfaces are the native commands, the flags of Morfessor 1.0, and the scripts of Morfessor
2.0. Each is imported only when it is called for, which keeps start-up short.
"""

import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

from morfcore.core.console import say
from morfcore.errors import MorfcoreError

MORFESSOR_2 = ("morfessor", "morfessor-train", "morfessor-segment", "morfessor-evaluate")
MORFESSOR_1_FLAGS = (
    "data", "load", "finish", "rand", "savememory", "gammalendistr", "zipffreqdistr", "trace",
    "help",
)  # fmt: skip

# Exit statuses. For a signal, a shell gives 128 plus its number.
SUCCEEDED = 0
FAILED = 1
SIGNALLED = 128
INTERRUPTED = 130
PIPE_CLOSED = 141

STDOUT_FILENO = 1
# The commands make no garbage cycles, and looking for them at Python's rate takes a tenth of a run.
OBJECTS_PER_COLLECTION = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default that of the process, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
    if sys.stderr is None:  # some schedulers close it
        sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        with _exit_on_signals(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"morfcore: warning: {message}")
            _run(arguments)
    except BrokenPipeError:
        # Otherwise Python's last flush would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT_FILENO)
        return PIPE_CLOSED
    except KeyboardInterrupt:
        say("morfcore: interrupted")
        return INTERRUPTED
    except OSError as error:
        say(f"morfcore: {_describe(error)}")
    except (MorfcoreError, OverflowError) as error:
        say(f"morfcore: {error}")
    except MemoryError:
        say("morfcore: out of memory")
    else:
        gc.freeze()  # this spares the search for cycles at exit
        return SUCCEEDED
    return FAILED


def _describe(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.filename is not None:
        return f"{error.filename or repr('')}: {cause}"
    # A failed write to anything else carries its file's name.
    return f"standard output: {cause}" if error.errno in (errno.ENOSPC, errno.EFBIG) else cause


class _Interrupted(KeyboardInterrupt, SystemExit):
    """Ctrl-C as an exit, which waits for no worker."""


def _interrupt(*_: object) -> None:
    raise _Interrupted


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Turn the signals that would end the process into an exception.

    That removes unfinished files. The handlers of a calling program are left alone.
    """
    with ExitStack() as restore:
        if current_thread() is main_thread():  # no other thread may set a handler
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, _interrupt)
                restore.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)  # Windows has no SIGHUP
                if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, lambda received, _: sys.exit(SIGNALLED + received))
                    restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _is_morfessor_1_flag(argument: str) -> bool:
    """Such a flag has one hyphen, and may be shortened. But -h asks for the native help."""
    if not argument.startswith("-") or argument in ("-", "-h"):
        return False
    name = argument[1:].partition("=")[0]
    return any(flag.startswith(name) for flag in MORFESSOR_1_FLAGS)


def _run(arguments: Sequence[str]) -> None:
    first = arguments[0] if arguments else ""
    if _is_morfessor_1_flag(first):
        from morfcore.cli import morfessor1

        morfessor1.run(arguments)
    elif first in MORFESSOR_2:
        from morfcore.cli import morfessor2

        morfessor2.run(first, arguments[1:])
    else:
        from morfcore.cli.commands import table

        table.run(arguments)
