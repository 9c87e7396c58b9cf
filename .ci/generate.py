"""Rewrites the files that repeat the declarations of settings and options.

Run it after changing one. With --check it writes nothing, and fails if a file is out of date.
"""

import sys
from pathlib import Path

import keywords_module
import options_page

ROOT = Path(__file__).parents[1]
FILES = {"python/morfcore/keywords.py": keywords_module, "docs/reference/options.md": options_page}

for name, maker in FILES.items():
    if "--check" not in sys.argv:
        (ROOT / name).write_text(maker.source(), "utf-8", newline="\n")
    elif (ROOT / name).read_text("utf-8") != maker.source():
        sys.exit(f"{name} is out of date; run `python .ci/generate.py`")
