"""The planted bugs and the correct rewrites in plants/, and the preload files that apply them.

A plant is a function that patches the real framework when it is called. Its docstring is a target,
and then the key that a bug must be found under, or the api that a rewrite changes. The files are
parsed and never imported, since only a worker may import a framework.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_FOLDER = Path(__file__).parent / "plants"


@dataclass(frozen=True)
class Plant:
    name: str
    file: Path
    target: str
    api: str
    # None for a correct rewrite.
    key: str | None


def _read(pattern: str) -> dict[str, Plant]:
    plants = {}
    for file in sorted(_FOLDER.glob(pattern)):
        framework = file.name.partition("_")[0]
        for node in ast.parse(file.read_text()).body:
            text = ast.get_docstring(node) if isinstance(node, ast.FunctionDef) else None
            if isinstance(node, ast.FunctionDef) and text and text.startswith(f"{framework}:"):
                target, subject = text.split()
                api, key = (subject.split("/")[1], subject) if "/" in subject else (subject, None)
                plants[node.name] = Plant(node.name, file, target, api, key)
    return plants


BUGS = _read("*_bugs.py")
REWRITES = _read("*_rewrites.py")


def preload(plants: Sequence[Plant]) -> str:
    """The source of a preload file that applies these plants, which share one file."""
    (file,) = {plant.file for plant in plants}
    return file.read_text() + "\n\n" + "".join(f"{plant.name}()\n" for plant in plants)
