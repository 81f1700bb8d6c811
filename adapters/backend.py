"""What the harness knows of a framework without importing it, and the scripts it writes for it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

from .binding import Binding, CallSite, Form, Plugin, literal
from .differentiation import derivative_source, steps
from .script import EntryPoint, Function, Script, Spelling, defined_run

PLUGIN_IMPORTS = "import importlib"
# What a result is to the first operand. An api that "restrides" changes that operand's shape.
Sharing = Literal["view", "copy", "either", "restrides"]


@dataclass(frozen=True)
class Inference:
    """A mode's way of finding a result's shape without running the call."""

    # Which sizes it can be kept from knowing: any sizes and ranks, every axis of some lengths,
    # every axis longer than 1, or none.
    hides: Literal["anything", "lengths", "all", "nothing"]
    # The messages by which it says that it needs to know what is hidden.
    declines: re.Pattern[str] | None = None
    # As a finding says it.
    manner: str = "by tracing"


class Stage(NamedTuple):
    """A compiler that is stopped after some of its steps."""

    name: str
    # An expression for the function `{}` as it runs then.
    template: str


EAGER = Stage("eager", "{}")


@dataclass(frozen=True)
class Mode:
    compiled: bool = False
    # The messages by which the mode declines, as documented, something that eager can do.
    declines: re.Pattern[str] | None = None
    inference: Inference | None = None
    # The errors that only tracing a whole graph raises. A user's code would run eagerly there.
    falls_back: re.Pattern[str] | None = None
    # Whether compiling many calls as one script costs much less than compiling each.
    packs: bool = False
    # For programs, in order. The last is the whole mode, and a mode without any runs no programs.
    stages: tuple[Stage, ...] = ()
    # Whether what it has compiled for one call may serve a call with other sizes.
    reuses_code: bool = False
    # Beyond those of its backend.
    preimports: tuple[str, ...] = ()


class Backend(ABC):
    name: str
    modes: ClassVar[Mapping[str, Mode]]
    # The compiled mode that the quick profile runs.
    quick_mode: ClassVar[str]
    # The axes that its vmap can map, besides leaving an input unmapped.
    mappable_axes: ClassVar[tuple[int, ...]] = (0, -1)
    # The inputs that `memory` gives it. None where tensors cannot change.
    memory: ClassVar[Literal["strided", "contiguous"] | None] = None
    # A template that makes a view of a flat buffer, where the framework has strides.
    view_source: ClassVar[str | None] = None
    bindings: Sequence[Binding]
    # Why it has no api for an op.
    gaps: ClassVar[Mapping[str, str]] = {}
    # The functions that an op's projection or invariants may use.
    vocabulary: ClassVar[Sequence[Function]] = ()
    # The statement that binds each name a script may use. The first is always written.
    imports: Mapping[str, str]
    # The few messages that say "no kernel or derivative at all for this type or op".
    no_kernel: re.Pattern[str]
    # The messages that say, in any mode, that a user's kernel has no rule for a transformation.
    # A backend that has them also has `require_derivative` in its runtime.
    no_rule: ClassVar[re.Pattern[str] | None] = None
    # Finds where an api's documentation lists the element types that it takes.
    lists_types: ClassVar[re.Pattern[str] | None] = None
    # Variables that switch off the disk caches which do not notice a change in the user's code.
    no_caches: ClassVar[Mapping[str, str]] = {}
    environment: ClassVar[Mapping[str, str]] = {}
    # For a worker on the CPU, where the framework would else start every GPU that it finds.
    without_gpus: ClassVar[Mapping[str, str]] = {}
    # Slow imports that every worker would otherwise repeat, if it compiles.
    preimports: ClassVar[Sequence[str]] = ()
    # The module that stands for it in a worker.
    runtime: ClassVar[str]
    # What that module's `start` takes besides the device.
    options: Mapping[str, str] = {}
    primitives: Sequence[str] = ("jvp", "vjp")
    # The messages by which it refuses, as documented, a program whose calls are each valid.
    declines_program: ClassVar[re.Pattern[str] | None] = None
    # Defines `vjp`, as `derivative` says, where programs can be differentiated.
    vjp_source: ClassVar[str | None] = None
    # Whether a compiled function is differentiated, and not the derivative compiled.
    compiles_backward: ClassVar[bool] = False
    # Defines `shares_memory(result, buffers)`, where views are documented.
    shares_memory_source: ClassVar[str | None] = None
    # Whether compiled code may pass `x.shape[0]` wherever it may pass an integer.
    reads_sizes: ClassVar[bool] = False
    # Whether a result that takes its type from a Python number later yields to any array's.
    has_weak_types: ClassVar[bool] = False
    # For a user's backend, its module and the statement that makes its `adapter`.
    plugin: Plugin | None = None
    adapter_source: str | None = None

    @abstractmethod
    def forward(self, site: CallSite) -> EntryPoint:
        """Applies `call` in the site's mode."""

    @abstractmethod
    def differentiate(self, site: CallSite) -> EntryPoint:
        """Takes the site's parameters, and gives its derivative."""

    def derivative(
        self, site: CallSite, primitives: Mapping[str, str], call: str = "call"
    ) -> list[str]:
        """Definitions of `derivative`, and of the framework's `jvp` and `vjp` that it uses.

        Both take a function that gives a list, its arguments, and tangents or cotangents. `jvp`
        multiplies by J and `vjp` by J^H, and where the framework gives None they give zeros.
        """
        needed = dict.fromkeys(step.primitive for step in steps(site.names, site.staging))
        composed = derivative_source(site.names, site.staging, call)
        return [*(primitives[name] for name in needed), *composed]

    def probe_derivative(self, site: CallSite) -> EntryPoint:
        """Takes the inputs, and raises `no_rule` for a derivative that is not offered."""
        arguments = f"call, [{site.inputs}], {site.staging.wrt}, {site.staging.derivative!r}"
        run = defined_run(site.names, f"require_derivative({arguments})", returns="[]")
        return run.after(f"from {self.runtime} import require_derivative")

    def trace(self, site: CallSite) -> EntryPoint:
        """Compiles nothing. Gives the names of all the "steps" that the call or its derivative is
        made of, and the number of "parts" that eager mode would compile one by one."""
        raise NotImplementedError(f"{self.name} has no mode that is traced first")

    def infer(self, site: CallSite) -> EntryPoint:
        """Gives the inferred "dtype" and "shape", with None for what is unknown."""
        raise NotImplementedError(f"no mode of {self.name} infers")

    def sharing(self, binding: Binding, form: Form) -> Sharing:
        """Where tensors cannot change, nothing can tell a view from a copy."""
        return "copy" if self.memory is None else "either"

    def copy_source(self, tensor: str) -> str:
        """An expression for a tensor that an in-place call may overwrite under a derivative."""
        return tensor

    @abstractmethod
    def setup(self, site: CallSite, body: str) -> list[str]:
        """Statements that follow the imports."""

    @abstractmethod
    def type_source(self, dtype: str) -> str: ...

    def has_type_source(self, tensor: str, dtype: str) -> str:
        return f"{tensor}.dtype == {self.type_source(dtype)}"

    def placement(self, device: str) -> str | None:
        return None

    @abstractmethod
    def tensor_source(self, elements: str, shape: tuple[int, ...], dtype: str, device: str) -> str:
        """An expression for an input of a repro script."""

    @abstractmethod
    def numpy_source(self, tensor: str, dtype: str) -> str:
        """An expression for a tensor as a NumPy array, with bfloat16 as float32."""

    @abstractmethod
    def on_device_source(self, tensor: str, device: str) -> str:
        """An expression that is true when the tensor is on the device."""

    def spell(self, form: Form, site: CallSite) -> Spelling:
        fields = {name: literal(value) for name, value in site.attrs.items()}
        for name in "dtype", "preferred_element_type":
            if site.attrs.get(name):
                fields[name] = self.type_source(site.attrs[name])
        template = form.code if isinstance(form.code, str) else form.code(site)
        *statements, last = (x.format(inputs=site.inputs, **fields) for x in template.splitlines())
        return Spelling(tuple(statements), last)

    def script(
        self, binding: Binding, form: Form, site: CallSite, entry: EntryPoint | None = None
    ) -> Script:
        """`entry` takes the place of the one that the site asks for."""
        functions, entry = self._functions(form, site), entry or self._entry(form, site)
        text = "\n".join(map(str, [*functions, *entry.definitions, entry.expression]))
        imports = self.imports_for(text)
        setup = self.setup(site if form.has_64_bits else replace(site, has_64_bits=False), text)
        if binding.plugin is not None:
            imports.insert(0, PLUGIN_IMPORTS)
            setup.append(f"plugin = importlib.import_module({literal(binding.plugin.module)})")
        return Script(
            tuple(imports),
            tuple(setup),
            functions,
            entry,
            self.placement(site.device),
            binding.api if binding.origin == "native" else None,
            self.modes[site.mode].compiled and not site.staging.inferring,
            binding.is_users,
            tuple(dict.fromkeys(filter(None, [self.plugin, binding.plugin]))),
        )

    def imports_for(self, source: str) -> list[str]:
        return [
            statement
            for index, (name, statement) in enumerate(self.imports.items())
            if index == 0 or re.search(rf"(?<![\w.]){re.escape(name)}\b", source)
        ]

    def _functions(self, form: Form, site: CallSite) -> tuple[Function, ...]:
        statements, result = self.spell(form, site)
        if form.in_place and site.staging.wrt:
            statements = f"{site.names[0]} = {self.copy_source(site.names[0])}", *statements
        if site.projection:
            statements = site.projection, *statements
        if site.returns:
            statements = *statements, f"{', '.join(site.result_names)} = {result}"
            result = site.returns
        used = (x for x in self.vocabulary if f"{x.name}(" in site.projection + site.returns)
        return *used, Function("call", site.names, Spelling(statements, result))

    def _entry(self, form: Form, site: CallSite) -> EntryPoint:
        if form.oracle:
            return EntryPoint("call")
        if site.staging.inferring:
            return self.infer(site)
        if site.staging.views:
            return self.on_views(site)
        return self.differentiate(site) if site.staging.wrt else self.forward(site)

    def on_views(self, site: CallSite) -> EntryPoint:
        """Takes a buffer for each parameter, and gives the results and then the buffers."""
        assert self.view_source is not None
        names, is_gradient = site.parameters, bool(site.staging.wrt)
        shapes = (*site.shapes, site.result_shape) if is_gradient else site.shapes
        buffers = [f"{name}_buffer" for name in names]
        views = [
            f"{name} = "
            + self.view_source.format(buffer=f"{name}_buffer", shape=shape, **view._asdict())
            for name, shape, view in zip(names, shapes, site.staging.views, strict=True)
        ]
        function, definitions = self.differentiate(site) if is_gradient else self.forward(site)
        if not function.isidentifier():
            function, definitions = "compiled", [*definitions, f"compiled = {function}"]
        star = "*" if len(site.result_names) > 1 or is_gradient else ""
        results = f"{star}{function}({', '.join(names)}), {', '.join(buffers)}"
        return defined_run(buffers, *views, returns=results).after(*definitions)


def packed(scripts: Sequence[Script]) -> Script:
    """One script that takes the inputs of all these plain calls, and gives their results."""
    functions, calls, names = [], [], list[str]()
    for index, script in enumerate(scripts):
        (call,) = script.functions
        functions.append(call._replace(name=f"call{index}"))
        own = [f"{name}_{index}" for name in call.parameters]
        calls.append(f"call{index}({', '.join(own)})")
        names += own
    return replace(
        script,
        imports=tuple(line for script in scripts for line in script.imports),
        setup=tuple(line for script in scripts for line in script.setup),
        functions=(*functions, Function("call", names, Spelling((), f"[{', '.join(calls)}]"))),
    )


def spelled_vocabulary(**expressions: str) -> list[Function]:
    """Functions of `x`, or for `cast` of `x` and `like`."""
    return [
        Function(name, ("x", "like") if name == "cast" else ("x",), Spelling((), expression))
        for name, expression in expressions.items()
    ]


def array_source(elements: str, shape: tuple[int, ...], dtype: str) -> str:
    """A NumPy array. Nested lists cannot spell every empty shape."""
    return f"np.zeros({shape}, {dtype})" if 0 in shape else f"np.array({elements}, {dtype})"


def without_bfloat16(array: str, dtype: str) -> str:
    """Plain NumPy cannot compute in bfloat16."""
    return f'{array}.astype("float32")' if dtype == "bfloat16" else array
