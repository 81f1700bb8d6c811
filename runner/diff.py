"""`opconform diff`: what changed between two runs."""

from pathlib import Path

from rich.console import Console

from ..reports import outcomes
from ..reports.diff import compare, render
from ..reports.loading import BadReport, load
from ..reports.plain_text import printable_line
from .errors import CLEAN, FINDINGS, UNTRUSTED, Misuse


def diff(old: Path, new: Path) -> int:
    try:
        before, after = load(old), load(new)
    except BadReport as error:
        raise Misuse(printable_line(str(error))) from None
    changes = compare(before, after)
    console = Console(highlight=False)
    for line in render(before, after, changes):
        console.print(line, soft_wrap=True)
    if any(change.regression for change in changes):
        return FINDINGS
    return UNTRUSTED if outcomes.doubt(after) else CLEAN
