"""Makes two texts in many languages and scripts from Debian's translations and dictionaries.

It needs apt-get and dpkg-deb, and downloads about 500 MB. The code is profiled on "interfaces",
and never on "manuals", which shows whether a gain holds on other text.
"""

import gzip
import html
import random
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from gettext import GNUTranslations
from io import BytesIO
from itertools import chain
from pathlib import Path

from harness import OUT, write_lines

# For each corpus: the packages of its translations, and the source languages of its dictionaries.
CORPORA = {
    "interfaces": ("libreoffice-l10n-", "ara deu epo fin hrv ita nld pol swe"),
    "manuals": ("libreoffice-help-", "ces ell fra hun jpn lit por spa tur"),
}
DOCUMENT_LINES = 50  # runs of so many lines are shuffled, as the documents of a web corpus are


def packages_named(prefix: str) -> list[str]:
    """The packages whose names start so."""
    return sorted(subprocess.check_output(["apt-cache", "pkgnames", prefix], text=True).split())


def text_of(name: str, content: bytes) -> str:
    """The text in one file of a package, if it is of a kind that holds any."""
    if name.endswith(".mo"):
        return "\n".join(GNUTranslations(BytesIO(content))._catalog.values())
    if name.endswith(".dict.dz"):
        return gzip.decompress(content).decode()
    if name.endswith(".html"):
        return html.unescape(re.sub(r"<[^>]*>", "", content.decode()))
    return ""


def lines_of(package: Path) -> Iterator[str]:
    """The lines of text in a .deb file, with their spaces made plain."""
    archive = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", package])
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        for file in filter(tarfile.TarInfo.isfile, files):
            for line in text_of(file.name, files.extractfile(file).read()).splitlines():
                if words := line.split():
                    yield " ".join(words)


def corpus(name: str) -> Path:
    """One of CORPORA, which is made at first use. No line stands in it twice."""
    path = OUT / f"{name}.txt"
    if path.exists():
        return path
    translations, languages = CORPORA[name]
    prefixes = [translations, *(f"dict-freedict-{code}-" for code in languages.split())]
    with tempfile.TemporaryDirectory() as folder:
        packages = chain.from_iterable(map(packages_named, prefixes))
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=folder, check=True)
        downloads = sorted(Path(folder).glob("*.deb"))
        lines = list(dict.fromkeys(chain.from_iterable(map(lines_of, downloads))))
    documents = [lines[at : at + DOCUMENT_LINES] for at in range(0, len(lines), DOCUMENT_LINES)]
    random.Random(0).shuffle(documents)
    return write_lines(path.name, chain.from_iterable(documents))


if __name__ == "__main__":
    for name in CORPORA:
        print(corpus(name))
