"""Writing files atomically, in any encoding and compression."""

import errno
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from threading import current_thread, main_thread
from typing import BinaryIO, TypeAlias, cast

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM, Path, compression, text_codec

Locate: TypeAlias = Callable[[Path], str]  # gives the file that writing to a path replaces

SHARING_VIOLATION = 32  # Windows' number for this error


@contextmanager
def text_output(
    path: Path, encoding: str = "utf-8", errors: str = "strict", flush: bool = True
) -> Iterator[Callable[[bytes], None]]:
    """A function that writes the kernels' UTF-8 to a file in the given encoding."""
    codec = text_codec(encoding)
    encoder = codec.incrementalencoder(errors)
    as_it_is = codec.name == "utf-8" and errors == "strict"
    with write_atomically(path) as file:

        def write(text: bytes) -> None:
            try:
                file.write(
                    text if as_it_is else encoder.encode(text.decode("utf-8", "surrogatepass"))
                )
            except UnicodeEncodeError as fault:
                letter = fault.object[fault.start]
                raise MorfcoreError(
                    f"the output needs {letter!r}, which {encoding} lacks"
                ) from None
            if flush and not compression(path):
                file.flush()

        yield write


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete; compressed if so named."""
    with _replacement(path) as file:
        if not (module := compression(path)):
            yield file
            return
        packer = import_module(module)
        # No name or time in the header, so that equal contents give equal bytes.
        opened = (
            packer.GzipFile("", "wb", 6, file, 0) if module == "gzip" else packer.open(file, "wb")
        )
        with opened:
            yield cast(BinaryIO, opened)


@contextmanager
def write_together(
    obsolete: Iterable[Path] = (), locate: Locate = os.path.realpath
) -> Iterator[Callable[[Path], BinaryIO]]:
    """A function that opens the files of a set. They replace the old set once all are complete.

    The last to be opened must be one that no reader can do without. It is absent while the others
    change, so a kill leaves no set that loads. `obsolete` names old files that have no successor.
    """
    opened: list[tuple[Path, BinaryIO]] = []
    with ExitStack() as stack:

        def open_file(path: Path) -> BinaryIO:
            file = stack.enter_context(_output(path, locate))
            opened.append((path, file))
            return file

        yield open_file
        drafts = {}
        for path, file in opened:
            if not _is_stream(path):
                with _blaming(path):
                    _close_on_disk(file)
                drafts[locate(path)] = file.name
        with _signals_deferred():
            _exchange(drafts, [os.fspath(path) for path in obsolete])


def write_folder(
    folder: Path, files: Mapping[str, Iterable[bytes]], required: str, obsolete: Iterable[str] = ()
) -> None:
    """Write the blocks of each file, as one set. No reader can do without the file `required`.

    A symbolic link in the folder is replaced, since the user did not name the file behind it.
    """
    check_folder(folder, files)
    os.makedirs(folder, exist_ok=True)
    old = (os.path.join(folder, name) for name in obsolete)
    with write_together(old, os.fsdecode) as open_file:
        for name in sorted(files, key=lambda name: name == required):
            open_file(os.path.join(folder, name)).writelines(files[name])


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Fail now, and not after a long job, if these files cannot be written there."""
    if os.fspath(folder) in (STANDARD_STREAM, ""):
        raise MorfcoreError("this output is a folder, so it needs the name of a folder")
    if os.path.isfile(folder):
        raise MorfcoreError(f"{os.fspath(folder)}: a file is in the place of this folder")
    if os.path.isdir(folder):
        for name in names:
            check_writable(os.path.join(folder, name))
        return
    outermost = os.path.abspath(folder)  # of the folders that are to be made
    while (parent := os.path.dirname(outermost)) != outermost and not os.path.lexists(parent):
        outermost = parent
    try:
        check_writable(outermost)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, os.fspath(folder)) from None


def check_writable(path: Path) -> None:
    """Fail now, and not after a long job, if `path` cannot be written."""
    if not _is_stream(path):
        with _draft(path):
            pass


def _is_stream(path: Path) -> bool:
    """Pipes and devices cannot be replaced, and neither can a redirection by the shell."""
    redirected = os.fspath(path).startswith(("/dev/std", "/dev/fd/"))
    special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return path == STANDARD_STREAM or redirected or special


@contextmanager
def _replacement(path: Path) -> Iterator[BinaryIO]:
    is_stream = _is_stream(path)
    with _output(path) as file:
        yield file
        if not is_stream:
            _close_on_disk(file)
            os.replace(file.name, os.path.realpath(path))


@contextmanager
def _output(path: Path, locate: Locate = os.path.realpath) -> Iterator[BinaryIO]:
    """A stream itself; for a file, a draft with its permissions."""
    if _is_stream(path):
        with (
            _blaming(path),
            open(1, "wb", closefd=False) if path == STANDARD_STREAM else open(path, "ab") as file,
        ):
            yield file
        return
    with _draft(path, locate) as file:
        with suppress(FileNotFoundError):
            os.chmod(file.name, stat.S_IMODE(os.stat(path).st_mode))
        yield file


def _close_on_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()


def _exchange(drafts: Mapping[str, str], obsolete: Sequence[str]) -> None:
    """Move all old files aside, and then each draft to its path. A failure undoes it all.

    The last path is the first to be emptied and the last to be filled.
    """
    old = [path for path in (*reversed(list(drafts)), *obsolete) if os.path.isfile(path)]
    mark = os.urandom(3).hex()
    backups = {path: f"{path}.{mark}.old" for path in old}
    renames = [*backups.items(), *((draft, path) for path, draft in drafts.items())]
    done = []
    try:
        for source, target in renames:
            with _blaming(target if target in drafts else source, source):
                os.replace(source, target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            os.replace(target, source)
        raise
    for backup in backups.values():
        with suppress(OSError):  # the new set is whole; Windows keeps a file that is mapped
            os.unlink(backup)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Let the handlers of Ctrl-C, SIGTERM and SIGHUP run only after the block."""
    with ExitStack() as deferred, ExitStack() as restore:
        defer: Callable[..., object] = deferred.callback
        if current_thread() is main_thread():  # handlers interrupt no other
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)  # Windows has no SIGHUP
                if number and callable(handler := signal.getsignal(number)):
                    restore.callback(signal.signal, number, handler)
                    signal.signal(number, partial(defer, handler))
        yield


@contextmanager
def _draft(path: Path, locate: Locate = os.path.realpath) -> Iterator[BinaryIO]:
    """A new file beside `path`."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path) or "''")
    if os.path.exists(path) and _is_read_only(path):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))
    if _is_held(locate(path)):
        fault = "the file is in use, by another program or by an array that was read from it"
        raise PermissionError(errno.EACCES, fault, os.fspath(path))
    folder = os.path.dirname(locate(path))
    draft = os.path.join(folder, f".morfcore-{os.urandom(6).hex()}.tmp")
    try:
        with _blaming(path, draft), open(draft, "xb") as file:
            yield file
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _is_read_only(path: Path) -> bool:
    """Replacing a file asks only for its folder's permission, and the superuser has all."""
    writing = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return not os.stat(path).st_mode & writing or not os.access(path, os.W_OK)


def _is_held(path: str) -> bool:
    """Windows lets no one replace a file that is open or mapped, nor rename it to its own name."""
    if sys.platform == "win32" and os.path.isfile(path):
        try:
            os.rename(path, path)
        except OSError as fault:
            return fault.winerror == SHARING_VIOLATION
    return False


@contextmanager
def _blaming(path: Path, draft: str | None = None) -> Iterator[None]:
    """Let a failure to write speak of `path`, the name that the user knows."""
    try:
        yield
    except OSError as fault:
        is_invalid = fault.errno == errno.EINVAL and fault.filename is None
        if sys.platform == "win32" and path == STANDARD_STREAM and is_invalid:
            raise BrokenPipeError from None  # this is how Windows says that a pipe's reader left
        if fault.filename not in (None, draft) or path == STANDARD_STREAM:
            raise
        raise OSError(fault.errno, fault.strerror, os.fspath(path)) from None
