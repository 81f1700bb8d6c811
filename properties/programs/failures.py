"""What a search has found: a program that fails, as small as it could be made."""

from dataclasses import dataclass

from ..cases.traits import Traits
from ..cases.verdicts import Failure
from ..search.known import Known
from .program import Program


@dataclass
class ProgramFailure:
    key: str
    program: Program
    failure: Failure
    # Those of each program that shrank to this key.
    traits: set[Traits]
    known: Known | None
    # The name of the first stage of the compiler that shows it.
    stage: str
    # The key of the same program with stand-ins for the steps whose ops do not matter.
    general_key: str
    # As for a single call: the confirming runs that failed, of how many, and a hang's seconds.
    failed_runs: int = 0
    runs: int = 0
    timeout: float | None = None
    # The generated programs that shrank to it.
    count: int = 1

    @property
    def known_id(self) -> str | None:
        return self.known.defect if self.known else None
