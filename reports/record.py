"""report.json: the record of a run, from which every other report is made.

These structs are the file's schema. Release 0.1.0 wrote every field but those marked as later.
"""

from typing import Literal

from msgspec import Struct

from ..adapters.targets import target_text
from ..properties.cases.severity import Severity

FORMAT = 1
# The `profile` of a hunt's report.
HUNT = "hunt"


class Gpu(Struct, frozen=True):
    card: str
    driver: str
    cuda: str
    # How float32 is multiplied.
    precision: Literal["full", "tf32"]

    def __str__(self) -> str:
        precision = "TF32" if self.precision == "tf32" else "full float32"
        return f"{self.card}, driver {self.driver}, CUDA {self.cuda}, {precision}"


class TargetRecord(Struct, frozen=True):
    framework: str
    version: str
    mode: str
    device: str
    # For a target that the configuration names.
    name: str | None = None
    gpu: Gpu | None = None

    def __str__(self) -> str:
        return target_text(self.name or self.framework, self.mode, self.device)


class Result(Struct, kw_only=True):
    op: str
    api: str
    native: bool
    property: str
    target: TargetRecord
    compared: int
    structures: int
    unsupported: int
    known: int
    undecided: int
    failed: int
    avoided: int
    inferable: int
    inferred: int
    forms: list[str]
    dtypes: list[str]
    unsupported_dtypes: list[str]
    derivatives: list[str]
    unsupported_derivatives: list[str]
    # For each type that had a result with a rounding bound, the largest error over its bound.
    worst_errors: dict[str, float]
    # Where something failed, the traits of the structures that did not, a line of words for each.
    passing_traits: list[str]
    # Later than 0.1.0, from here on.
    # The traits of all that was compared, and a line of traits for some of what was unsupported.
    compared_traits: list[str] = []
    unsupported_traits: list[str] = []
    # For the values of a user's kernel in `check`, the traits of all the calls in its domain.
    domain_traits: list[str] = []
    # What the framework said of the first call that was unsupported.
    unsupported_reason: str = ""
    # Why the first call that was undecided was.
    undecided_reason: str = ""
    # Structures that needed more than --max-memory.
    over_cap: int = 0
    # Structures that an interpreter would take too long over.
    too_slow: int = 0
    # For a spec, by element type: the calls that told something, and those too vague to.
    decided: dict[str, int] = {}
    vague: dict[str, int] = {}
    # For a spec, by half type: 1 if one last rounding explains every result, and else 2.
    levels: dict[str, int] = {}
    # For programs, the op/api of each call in those that were compared.
    apis: list[str] = []
    # Further programs, which only Inductor's graph passes got.
    screened: int = 0


class Sighting(Struct):
    call: str
    inputs: str
    message: str


class Window(Struct, kw_only=True):
    """A few rows and columns around the first wrong element. Numbers are text, as NaN must be."""

    # The index, in the whole array, of the window's first element.
    origin: list[int]
    shape: list[int]
    expected: list[list[str]]
    observed: list[list[str]]
    # Which elements are outside their bound.
    wrong: list[list[bool]]


class Elsewhere(Struct, kw_only=True):
    """What another framework or mode did on a finding's case."""

    framework: str
    # None where no api of that framework can express the case.
    api: str | None
    outcome: Literal["passes", "fails", "unsupported", "undecided", "inexpressible"]
    message: str
    mode: str
    device: str
    # Whether it fails in the same way as the finding.
    alike: bool

    @property
    def target(self) -> str:
        return target_text(self.framework, self.mode, self.device)


class AlsoFails(Struct):
    """Another api, mode or property in which a finding's case fails in the same way."""

    key: str
    mode: str
    traits: str


class Finding(Struct, kw_only=True):
    key: str
    op: str
    api: str
    native: bool
    target: TargetRecord
    property: str
    symptom: str
    status: Literal["new", "known"]
    flaky: bool
    failed_runs: int
    runs: int
    call: str
    inputs: str
    message: str
    expected: str
    observed: str
    failing_structures: int
    failing_forms: list[str]
    failing_dtypes: list[str]
    # Failures under the same key that look different, and so may have another cause.
    others: list[Sighting]
    case: str
    repro: str
    # The error as a multiple of its bound, where there is a bound above zero.
    excess: float | None
    window: Window | None
    elsewhere: list[Elsewhere]
    # Whether all the frameworks that could be judged agree with each other against the reference.
    suspect: bool
    # The traits of the structures that failed, and whether other values can make one pass.
    failing_traits: list[str]
    depends_on_values: bool
    # From the baseline, for a known finding.
    reason: str | None
    link: str | None
    # Later than 0.1.0, from here on. Findings that have one cause share an id and a severity.
    defect: str = ""
    severity: Severity = "medium"
    also_fails: list[AlsoFails] = []
    # In words: the kinds of value that failed, and where in the result the errors lie.
    values: str = ""
    wrong_elements: str = ""
    # For a wrong gradient, and for a user's kernel that raised.
    cotangent: str = ""
    traceback: str = ""
    # Of its example: the element type, what surrounds the call, and the values that are few.
    dtype: str = ""
    staging: str = ""
    arguments: str = ""
    # For a program: the apis that are left in it, and the first stage of a compiler that shows it.
    apis: list[str] = []
    stage: str = ""


class Fixed(Struct, kw_only=True):
    """A witness of the baseline that passes."""

    key: str
    target: TargetRecord
    reason: str
    # Names the witness, for `baseline update`.
    witness: str
    # Later than 0.1.0. False where another processor may be all that has changed.
    is_certain: bool = True
    defect: str = ""


class Lost(Struct, kw_only=True):
    """Element types, derivatives or traits that were compared before, and are unsupported now."""

    op: str
    api: str
    property: str
    target: TargetRecord
    what: list[str]


class Machine(Struct, kw_only=True):
    processor: str
    # Instruction sets, by NumPy's names for them.
    features: list[str]
    system: str
    python: str
    numpy: str
    # The environment variables that steer the frameworks.
    flags: dict[str, str]


class Demand(Struct, frozen=True, omit_defaults=True):
    """Something that a run must compare. A field that is None asks for nothing."""

    target: str | None = None
    # The target's name in the configuration, or its framework.
    family: str | None = None
    device: str | None = None
    op: str | None = None
    # A pattern, as for --api.
    api: str | None = None
    property: str | None = None
    dtype: str | None = None
    # Whether any mode of the target will do.
    in_any_mode: bool = True
    derivative: str | None = None
    # Whether all that it asks is that the results, if there are any, are not too vague.
    is_about_vagueness: bool = False


class Met(Struct, kw_only=True):
    """The failures of one key that one unit of work met, whichever unit reports them."""

    key: str
    target: TargetRecord
    status: Literal["new", "known"]
    failing_traits: list[str]
    depends_on_values: bool
    # Later than 0.1.0. The baseline's id for known failures.
    defect: str | None = None


class Unreached(Struct, frozen=True, order=True):
    """A unit of work that got no generated case."""

    op: str
    api: str
    property: str
    target: str
    # Either the run's budget or time did not reach it, or its api takes no such call.
    cause: Literal["budget", "domain"]


class Shard(Struct, kw_only=True):
    """What `merge` needs to join the parts of a run."""

    index: int
    count: int
    # A digest of the whole run's units of work.
    plan: str
    demands: list[Demand]
    met: list[Met]
    # By a finding's case file, the property whose unit of work found it.
    found_by: dict[str, str]


class Selected(Struct, kw_only=True):
    """The options that chose a run's work."""

    targets: list[str]
    ops: list[str]
    apis: list[str]
    properties: list[str]
    # A digest of the units of work and their budgets. Runs that share it try the same structures.
    plan: str | None = None
    programs: bool = False


class Report(Struct, kw_only=True):
    format: int = FORMAT
    complete: bool
    opconform: str
    profile: str
    seed: int
    preload: str | None
    seconds: float
    results: list[Result]
    findings: list[Finding]
    command: list[str]
    machine: Machine
    # A path, "builtin" or "none".
    baseline: str
    strict: bool
    fixed: list[Fixed]
    lost: list[Lost]
    shard: Shard | None
    # Later than 0.1.0, from here on.
    selection: Selected | None = None
    # Why it is not complete, if that is known.
    problem: str | None = None
    unreached: list[Unreached] = []

    @property
    def failing_fixed(self) -> list[Fixed]:
        return [fixed for fixed in self.fixed if self.strict and fixed.is_certain]

    @property
    def fails(self) -> bool:
        """Whether the gate is red."""
        new = any(finding.status == "new" for finding in self.findings)
        return new or bool(self.lost) or bool(self.failing_fixed)
