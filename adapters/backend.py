"""What the harness knows of a framework without importing it, and the programs it writes for it."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from .binding import Binding, Form, Site, literal

# For each input of a vmap, the axis that is mapped, or None for an input that all lanes share.
MappedAxes = tuple[int | None, ...]


@dataclass(frozen=True)
class Mode:
    # Rough milliseconds for a call of a new shape, forward and with a gradient. Plans use these.
    cost: float
    gradient_cost: float
    compiled: bool = False
    # Whether the mode is documented to lack kernels that eager has.
    partial: bool = False


@dataclass(frozen=True)
class Program:
    """Source that defines `run`. A worker executes it, and a repro script is built around it."""

    imports: str
    body: str
    # The expression of a `with` block that `run` is called in.
    placement: str | None
    # The dotted name whose absence makes the program unsupported in a release.
    api: str | None
    compiled: bool


class Backend(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    modes: ClassVar[Mapping[str, Mode]]
    # The compiled mode that the quick profile runs.
    quick_mode: ClassVar[str]
    # The axes that its vmap can map, besides leaving an input unmapped.
    mappable_axes: ClassVar[tuple[int, ...]] = (0, -1)
    bindings: ClassVar[Sequence[Binding]]
    # The statement that binds each name a program may use. The first is always written.
    imports: ClassVar[Mapping[str, str]]
    # The prefix of an element type, as in "tf.float32".
    type_prefix: ClassVar[str]
    # The few messages that say "no kernel or derivative at all for this type or op".
    no_kernel: ClassVar[re.Pattern[str]]
    # Whether autograd gives None for a derivative that it takes to be zero.
    omits_zero_gradients: ClassVar[bool] = False
    environment: ClassVar[Mapping[str, str]] = {}
    # Slow imports that every worker would otherwise repeat.
    preimports: ClassVar[Sequence[str]] = ()

    @abstractmethod
    def forward(self, mode: str, names: Sequence[str], mapped: MappedAxes) -> str:
        """Source that defines `run`, which applies `call` in this mode."""

    @abstractmethod
    def reverse(
        self, mode: str, names: Sequence[str], mapped: MappedAxes, wrt: Sequence[str]
    ) -> str:
        """Source of a `run` that also takes a cotangent, and gives J^H times it for each of `wrt`."""

    @abstractmethod
    def setup(self, device: str, body: str) -> list[str]:
        """Statements that follow the imports."""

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

    def spell(self, form: Form, site: Site) -> str:
        """The statements and the final expression that make this call."""
        fields = {name: literal(value) for name, value in site.attrs.items()}
        for name in "dtype", "preferred_element_type":
            if site.attrs.get(name):
                fields[name] = self.type_prefix + site.attrs[name]
        template = form.code if isinstance(form.code, str) else form.code(site)
        return template.format(inputs=", ".join(site.names), **fields)

    def program(
        self, binding: Binding, form: Form, site: Site, mapped: MappedAxes, wrt: Sequence[str]
    ) -> Program:
        *statements, result = self.spell(form, site).splitlines()
        if form.in_place and wrt:
            # Autograd refuses to overwrite a leaf.
            statements.insert(0, f"{site.names[0]} = {site.names[0]}.clone()")
        lines = textwrap.indent("\n".join([*statements, f"return {result}"]), "    ")
        if wrt:
            runner = self.reverse(site.mode, site.names, mapped, wrt)
        else:
            runner = self.forward(site.mode, site.names, mapped)
        body = f"def call({', '.join(site.names)}):\n{lines}\n\n\n{runner}"
        return self.assemble(body, site.mode, site.device, binding.api if binding.native else None)

    def assemble(self, body: str, mode: str, device: str, api: str | None = None) -> Program:
        imports = [
            statement
            for index, (name, statement) in enumerate(self.imports.items())
            if index == 0 or re.search(rf"(?<![\w.]){name}\.", body)
        ]
        header = "\n".join([*imports, "", *self.setup(device, body)]).strip()
        return Program(header, body, self.placement(device), api, self.modes[mode].compiled)


def array_source(elements: str, shape: tuple[int, ...], dtype: str) -> str:
    """A NumPy array. Nested lists cannot spell every empty shape."""
    return f"np.zeros({shape}, {dtype})" if 0 in shape else f"np.array({elements}, {dtype})"
