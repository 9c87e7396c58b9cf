"""Builds each morfcore/folder/_name.pyx as the extension module morfcore.folder._name."""

import os
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

import numpy
import regex
import unicodedata2
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

KERNELS = Path("morfcore")
GENERATED = Path("build")
# From this bit on, traits are the categories of split patterns. Ids must not change with the regex
# package, so those follow the version of Unicode that Hugging Face's tokenizers knows.
SPLITTING_BITS = range(26, 30)  # the traits that tokenizers' split patterns use
RUNTIME = "morfcore.core._cyutility"  # Cython's own code, which each kernel would otherwise repeat
# Fused multiply-adds round differently, and would tie a model to the processor that trained it.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]
# For .ci/sanitize: bounds checks on views, and sanitizers on everything else.
CHECKED = bool(os.environ.get("MORFCORE_CHECKED"))
SANITIZERS = ["-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"] * CHECKED
SANITIZERS += ["-fno-wrapv"] * CHECKED  # Python's own -fwrapv hides signed overflow from UBSan


class BuildWithStubs(build_py):
    """Ships each kernel's type stub beside its binary."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            for stub in KERNELS.rglob("*.pyi"):
                self.copy_file(str(stub), str(Path(self.build_lib, stub)))


def with_pinned_categories(letters: str) -> str:
    """Each letter is replaced by the first of its general category, as unicodedata2 has it."""
    first: dict[str, str] = {}
    return "".join(first.setdefault(unicodedata2.category(one), one) for one in letters)


def write_unicode_traits() -> None:
    """Tabulate the traits that _letters.pxd declares, as runs of code points that share them."""
    header = GENERATED / "unicode_traits.h"
    declarations = (KERNELS / "core/_letters.pxd").read_text("utf-8")
    declarations = declarations.replace("\n    #     ", "")  # joins the lines of a long pattern
    patterns = regex.findall(r"= 1 << (\d+)  # (.+)", declarations)
    versions = f"regex {regex.__version__} and Unicode {unicodedata2.unidata_version} for splitting"
    origin = f"// Made with {versions} from {patterns!a}\n"
    if header.exists() and header.read_text().startswith(origin):
        return
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    steps: Counter[int] = Counter()
    pinned = with_pinned_categories(everything)
    for bit, pattern in patterns:
        letters = pinned if int(bit) in SPLITTING_BITS else everything
        for run in regex.finditer(f"{pattern}+", letters, regex.VERSION1):
            steps[run.start()] += 1 << int(bit)
            steps[run.end()] -= 1 << int(bit)
    starts = sorted(steps)
    traits = accumulate(steps[start] for start in starts)
    GENERATED.mkdir(exist_ok=True)
    header.write_text(
        f"{origin}enum {{ RUNS = {len(starts)} }};\n"
        f"static const uint32_t run_starts[] = {{{','.join(map(str, starts))}}};\n"
        f"static const uint32_t run_traits[] = {{{','.join(map(str, traits))}}};\n"
    )


write_unicode_traits()
sources = {
    ".".join(path.with_suffix("").parts): [path.as_posix()]
    for path in sorted(KERNELS.rglob("*.pyx"))
}
extensions = [
    Extension(
        name,
        files,
        [str(GENERATED), numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=FLAGS + SANITIZERS,
        extra_link_args=SANITIZERS,
    )
    for name, files in (sources | {RUNTIME: []}).items()
]
setup(
    ext_modules=cythonize(
        extensions,
        build_dir=str(GENERATED),
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
            "auto_pickle": False,
            # So a field that threads share is changed only in a `cython.critical_section`.
            "freethreading_compatible": True,
        },
    ),
    cmdclass={"build_py": BuildWithStubs},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
