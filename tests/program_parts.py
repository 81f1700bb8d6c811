"""Small programs, written by hand."""

import numpy as np

from opconform.adapters.targets import Target
from opconform.properties.cases.verdicts import Failure
from opconform.properties.programs import files
from opconform.properties.programs.failures import ProgramFailure
from opconform.properties.programs.program import Program, Run, Step
from opconform.reference.op import OPS

TORCH = Target("torch", "aot")


def step(result, op, api, *operands, **attrs):
    (binding,) = [x for x in TORCH.backend.bindings if (x.op, x.api) == (op, f"torch.{api}")]
    return Step(binding, binding.forms[0], operands, OPS[op].complete_attributes(attrs), (result,))


def floats(**arrays):
    return Run({name: np.array(x, np.float32) for name, x in arrays.items()})


THROUGH_A_VIEW = Program(
    (
        step("v", "get_slice", "Tensor.__getitem__", "x", index="::2"),
        step("before", "copy", "clone", "v"),
        step("w", "negative", "Tensor.neg_", "v"),
    ),
    ("before", "v"),
    (floats(x=[1, 2, 3, 4]),),
)


def as_file(target, program):
    key = f"program/{program.name}/values/crash"
    found = ProgramFailure(key, program, Failure("crash", ""), set(), None, "", key)
    return files.encode(target, "1.0", found).decode()
