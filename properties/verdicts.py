"""What judging a case concludes."""

import re
from dataclasses import dataclass

from ..reference.bounds import Expectation
from ..reference.dtypes import Array

# From worst to mildest: a silent wrong answer does more harm than a loud one.
SYMPTOMS = (
    "wrong-values",
    "stray-write",
    "wrong-shape",
    "wrong-layout",
    "wrong-dtype",
    "wrong-device",
    "crash",
    "timeout",
    "accepts-invalid",
    "rejects-valid",
    "imprecise",
)
FATAL = ("crash", "timeout")


@dataclass(frozen=True)
class Failure:
    symptom: str
    message: str
    # The value set that failed, and which of the program's results.
    index: int = 0
    output: int = 0
    observed: Array | None = None
    # The right answers for all the value sets. None when the call should be refused.
    expectation: Expectation | None = None
    # The last part of the key.
    detail: str | None = None

    @property
    def kind(self) -> tuple[str, str | None]:
        return self.symptom, self.detail


@dataclass(frozen=True)
class Verdict:
    compared: int = 0
    undecided: int = 0
    unsupported: int = 0
    failure: Failure | None = None


def one_line(message: str, limit: int = 400) -> str:
    """A framework's message without its stack traces, node names and control characters."""
    text = re.sub(r"(?s)Detected at node .*\n\n", "", message)
    text = re.split(r"Stack trace for op|The op is created at|\nfrom user code|\n\s*Hint:", text)[0]
    text = " ".join(re.sub(r"{{.*?}}|[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return text if len(text) <= limit else text[: limit - 3] + "..."
