"""`assert_conforms`: the judging of `check`, on one call's shapes, inside an ordinary test."""

import contextlib
import importlib
import sys
import types
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..adapters.binding import Binding, Plugin, bind
from ..adapters.callables import autograd_class, by_position, signature_of
from ..adapters.declarations import require_language
from ..adapters.surroundings import with_surroundings
from ..adapters.targets import BACKENDS, Target
from ..adapters.workers.in_process import InProcess
from ..properties.cases.case import Case, Structure, make_case
from ..properties.cases.verdicts import Failure
from ..properties.judging.executor import Executor
from ..properties.judging.property import Property
from ..properties.judging.registry import PROPERTIES
from ..properties.search.tally import Tally
from ..properties.search.trials import values_source
from ..reference import dtypes
from ..reference.calls import Call
from ..reference.catalogue import CATALOGUE
from ..reference.dtypes import Array
from ..reference.formulas import cast_types, example_op
from ..reference.inputs.kernel_values import gentle_sets
from ..reports import details, findings
from ..reports.coverage import vague_types
from .planning import traced
from .tuning import keep_freed_memory

_TENSOR_TYPES = {"torch": "Tensor", "jax": "Array", "tensorflow": "Tensor"}
# By property, the variants of the plain form. Each has values of its own.
_VARIANTS = {"values": range(3), "memory": range(6), "gradients": range(0, 28, 7)}
_REMEDIES = {
    "values": "Try smaller examples, or float32",
    "gradients": "If the formula has none there, detach the kernel's inputs",
}


def assert_conforms(
    kernel: Callable[..., Any],
    reference: Callable[..., Any],
    /,
    *examples: Any,
    written_in: str = "numpy",
    **attributes: Any,
) -> None:
    """Holds a kernel to a reference, on tensors with the shapes and types of the examples.

    Raises AssertionError for a finding, and only then.
    """
    __tracebackhide__ = True
    require_language(written_in)
    keep_freed_memory()
    places = [place for place, x in enumerate(examples) if _framework(x)]
    target, arrays = _read([examples[place] for place in places])
    function = _on_tensors(_callable(kernel, len(examples), attributes), examples, places)
    in_types = None
    if written_in != "numpy":
        in_types = traced.in_types(reference, written_in, _caller(examples, places, attributes))
        reference = traced.as_function(reference)
    formula = _named(reference, examples, places, attributes)
    name = getattr(getattr(kernel, "func", kernel), "__name__", "the kernel")
    # A kernel may check that its input is a probability, as the examples then are.
    for keeps_ranges in False, True:
        op, call = example_op(formula, arrays, keeps_ranges, in_types)
        with _registered(op, function) as binding:
            executor = Executor(with_surroundings(binding, target.framework), target, InProcess())
            executor = _with_own_result_types(executor, call, arrays)
            if (found := _first_failure(executor, call, arrays)) is None:
                return
            if keeps_ranges or found[1].symptom != "rejects-valid":
                raise AssertionError(_message(executor, *found, name))


def ops_of(model: Callable[..., Any], /, *examples: Any, **attributes: Any) -> list[str]:
    """The names of the ops that a function or module of PyTorch or JAX uses on these examples."""
    places = [place for place, x in enumerate(examples) if _framework(x)]
    target, arrays = _read([examples[place] for place in places])
    require_language(target.framework)
    inputs = [(x.shape, x.dtype.name) for x in arrays]
    call = _caller(examples, places, attributes)
    return traced.ops_in(traced.trace(model, target.framework, call, inputs), target.framework)


def _caller(
    examples: Sequence[Any], places: Sequence[int], attributes: Mapping[str, Any]
) -> Callable[..., Any]:
    return lambda function, *tensors: _on_tensors(
        partial(function, **attributes), examples, places
    )(*tensors)


def _first_failure(
    executor: Executor, call: Call, arrays: list[Array]
) -> tuple[Case, Failure] | None:
    """Raises ValueError where a pass would say too little."""
    tallies: dict[str, Tally] = defaultdict(Tally)

    def judged(cases: Iterable[tuple[Property, Case]]) -> tuple[Case, Failure] | None:
        for prop, case in cases:
            verdict = prop.judge(executor, case)
            if verdict.all_failures:
                return verdict.plain[0] if verdict.plain else (case, verdict.failures[0])
            tallies[prop.name].add(executor, case.structure, verdict, set())
        return None

    if found := judged(_cases(executor, call, arrays)):
        return found
    for name, remedy in _REMEDIES.items():
        if vague_types(tallies[name].decided, tallies[name].vague):
            del tallies[name]
            if found := judged(_gentle_cases(executor, PROPERTIES[name], call)):
                return found
        if vague_types(tallies[name].decided, tallies[name].vague):
            raise ValueError(f"most {name} were too vague to judge. {remedy}")
    if not tallies["values"].compared:
        reason = tallies["values"].unsupported_reason or "an interpreter would take too long"
        raise ValueError(f"nothing was compared: {reason}")
    return None


def _framework(x: object) -> str | None:
    loaded = (name for name in _TENSOR_TYPES if name in sys.modules)
    return next(
        (f for f in loaded if isinstance(x, getattr(sys.modules[f], _TENSOR_TYPES[f]))), None
    )


def _read(tensors: Sequence[Any]) -> tuple[Target, list[Array]]:
    frameworks = {_framework(x) for x in tensors}
    if len(frameworks) != 1:
        raise TypeError("the examples must be tensors of one of PyTorch, JAX and TensorFlow")
    backend = BACKENDS[str(frameworks.pop())]
    runtime = importlib.import_module(backend.runtime)
    devices = {runtime.device_of(x) for x in tensors}
    if len(devices) != 1 or not all(devices):
        raise TypeError("the examples must be dense tensors on one device")
    names = [runtime.type_name(x) for x in tensors]
    if odd := set(names) - {*dtypes.FLOATS, *dtypes.INTEGERS, "bool"}:
        raise TypeError(f"an example of type {min(odd)} cannot be judged")
    if set(names).isdisjoint(dtypes.FLOATS):
        raise TypeError("at least one example must be a floating tensor")
    arrays = [
        runtime.raw(x).data.view(dtypes.numpy_type(n)) for x, n in zip(tensors, names, strict=True)
    ]
    if any(x.size == 0 for x in arrays):
        raise ValueError("an example is empty, so nothing could be compared")
    return Target(backend.name, device=devices.pop()), arrays


def _callable(kernel: Any, count: int, attributes: Mapping[str, Any]) -> Callable[..., Any]:
    try:
        signature_of(kernel).bind(*range(count), **attributes)
    except TypeError as error:
        raise TypeError(f"the kernel cannot be called with these arguments: {error}") from None
    if (function := autograd_class(kernel)) is None:
        return partial(kernel, **attributes)
    rest = by_position(kernel, count, attributes)
    return lambda *inputs: function.apply(*inputs, *rest)


def _on_tensors(
    function: Callable[..., Any], examples: Sequence[Any], places: Sequence[int]
) -> Callable[..., Any]:
    """An example that is no tensor, such as a number or None, is passed as it is."""

    def call(*tensors: Any) -> Any:
        own = dict(zip(places, tensors, strict=True))
        return function(*(own.get(place, x) for place, x in enumerate(examples)))

    return function if len(places) == len(examples) else call


def _named(
    reference: Any, examples: Sequence[Any], places: Sequence[int], attributes: Mapping[str, Any]
) -> Callable[..., Any]:
    function: Any = _on_tensors(partial(reference, **attributes), examples, places)
    if len(places) < len(examples):
        function.func = reference
    return function  # type: ignore[no-any-return]


@contextlib.contextmanager
def _registered(op: Any, kernel: Callable[..., Any]) -> Iterator[Binding]:
    """Scripts find a kernel in a module, and properties find an op in the catalogue."""
    name = f"opconform_{uuid.uuid4().hex}"
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name])["kernel"], CATALOGUE.maps[-1][name] = kernel, op
    try:
        binding = bind(name, "kernel", "plugin.kernel({inputs})")
        yield replace(binding, origin="user", plugin=Plugin(name, "", None))
    finally:
        del sys.modules[name], CATALOGUE.maps[-1][name]


def _with_own_result_types(executor: Executor, call: Call, arrays: list[Array]) -> Executor:
    """A result may have the type of any floating input, or one that the reference casts it to."""
    binding = executor.binding
    case = make_case(Structure(call, binding.forms[0]), [x[np.newaxis] for x in arrays])
    given = [x.dtype.name for x in executor.run(case)[0].arrays]
    types = [shape.dtype for shape in executor.op.results(call)]
    floating = {x.dtype for x in call.inputs if x.dtype in dtypes.FLOATS}
    for position, (own, cast) in enumerate(zip(given, cast_types(executor.op, call), strict=False)):
        is_index = own in dtypes.INTEGERS and types[position] == "int64"
        if is_index or (types[position] in dtypes.FLOATS and own in (*floating, cast)):
            types[position] = own
    forms = tuple(replace(form, result_dtype=lambda _: types) for form in binding.forms)
    return replace(executor, binding=replace(binding, forms=forms))


def _cases(executor: Executor, call: Call, arrays: list[Array]) -> Iterator[tuple[Property, Case]]:
    """The examples' own values come first."""
    plain = Structure(call, executor.binding.forms[0])
    yield PROPERTIES["values"], make_case(plain, [x[np.newaxis] for x in arrays])
    for name, variants in _VARIANTS.items():
        prop = PROPERTIES[name]
        for form in prop.forms(executor) if prop.applies(executor) else ():
            for variant in variants[:1] if form.only_for else variants:
                structure = prop.vary(executor, Structure(call, form), variant)
                if not executor.excludes(structure):
                    rng = values_source(executor, structure, variant + len(form.name))
                    case = prop.fill(executor, structure, rng)
                    yield prop, case.keeping([0]) if form.only_for else case


def _gentle_cases(
    executor: Executor, prop: Property, call: Call
) -> Iterator[tuple[Property, Case]]:
    for variant in _VARIANTS[prop.name][:2]:
        structure = prop.vary(executor, Structure(call, executor.binding.forms[0]), variant)
        rng, count = values_source(executor, structure, variant), len(call.inputs)
        stacks = gentle_sets(rng, executor.op, call, executor.direction_shapes(structure))
        yield prop, make_case(structure, stacks[:count], stacks[count:])


def _message(executor: Executor, case: Case, failure: Failure, name: str) -> str:
    expected, observed = findings.answers(executor, case.structure, failure)
    rows = {
        "inputs": findings.describe_inputs(executor, case.structure),
        "call": executor.spelled(case.structure).replace("plugin.kernel", name),
        "values": details.describe_values(executor, case, failure),
        "cotangent": findings.describe_cotangent(case, failure),
        "wrong": details.describe_wrong_elements(failure),
        "expected": expected,
        "observed": "" if observed == failure.message else observed,
        "traceback": failure.traceback,
    }
    lines = (
        f"  {label:<10}" + text.replace("\n", "\n" + " " * 12)
        for label, text in rows.items()
        if text
    )
    subject = (
        "" if failure.message.startswith("the ") else "the result " * (failure.observed is not None)
    )
    return "\n".join([f"{name}: {failure.symptom}: {subject}{failure.message}", *lines])
