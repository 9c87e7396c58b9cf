"""Writing files atomically, in any encoding and compression."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import BinaryIO, cast

from morfcore.core.files import STANDARD_STREAM, Path, compression, text_codec
from morfcore.errors import MorfcoreError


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
        file.flush()
        os.fsync(file.fileno())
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
