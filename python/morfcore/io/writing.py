"""Writing files atomically, in any encoding and compression."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import BinaryIO, cast

from morfcore.errors import MorfcoreError
from morfcore.io.files import STANDARD_STREAM, Path, compression, text_codec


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


def write_folder(folder: Path, files: Mapping[str, Iterable[bytes]]) -> None:
    """Write the blocks of each file. None replaces an old one until all are complete."""
    check_folder(folder, files)
    os.makedirs(folder, exist_ok=True)
    with ExitStack() as drafts:
        for name, blocks in files.items():
            file = drafts.enter_context(write_atomically(os.path.join(folder, name)))
            file.writelines(blocks)
            wait_for_disk(file)


def wait_for_disk(file: BinaryIO) -> None:
    """Files that belong together must do this before the first replaces an old one."""
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())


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
    if _is_stream(path):
        with (
            _blaming(path),
            open(1, "wb", closefd=False) if path == STANDARD_STREAM else open(path, "ab") as file,
        ):
            yield file
        return
    with _draft(path) as file:
        with suppress(FileNotFoundError):
            os.chmod(file.name, stat.S_IMODE(os.stat(path).st_mode))
        yield file
        wait_for_disk(file)
        file.close()
        os.replace(file.name, os.path.realpath(path))


@contextmanager
def _draft(path: Path) -> Iterator[BinaryIO]:
    """A new file beside `path`."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path) or "''")
    if os.path.exists(path) and _is_read_only(path):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))
    folder = os.path.dirname(os.path.realpath(path))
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


@contextmanager
def _blaming(path: Path, draft: str | None = None) -> Iterator[None]:
    """Let a failure to write speak of `path`, the name that the user knows."""
    try:
        yield
    except OSError as fault:
        if fault.filename not in (None, draft) or path == STANDARD_STREAM:
            raise
        raise OSError(fault.errno, fault.strerror, os.fspath(path)) from None
