"""Data flows one way: a module imports only from its own layer and those before it."""

import ast
from pathlib import Path

import morfcore

LAYERS = [
    "version errors observer seeds settings files parallel",
    "words",
    "models",
    "methods training",
    "text tokenizer vocabulary exporting evaluation morphology suggestions expansion reporting",
    "cli morfessor __init__ __main__",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}


def imported_parts(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "morfcore":
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_layers():
    root = Path(morfcore.__file__).parent
    upward = {
        (path.relative_to(root).as_posix(), part)
        for path in root.rglob("*.py")
        for part in imported_parts(path.read_text("utf-8"))
        if part[0] != "_" and RANKS[part] > RANKS[path.relative_to(root).parts[0].split(".")[0]]
    }
    assert upward == {("models/model.py", "reporting")}  # a notebook asks the model to show itself
