"""Bindings: how an op is spelled in a framework, and which calls that spelling is meant for.

A binding is source text and not a function. The harness can then list and plan it without
importing the framework, and a repro script shows the very line that the worker ran.
"""

import cmath
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from .differentiation import directions
from .staging import Derivative, MappedAxes, Staging


class Attributes(dict[str, Any]):
    """An op's attributes, which also read as fields: `site.attrs.offset`."""

    def __getattribute__(self, name: str) -> Any:
        # An attribute wins over a method of its name, such as `values`.
        return self[name] if name in self else super().__getattribute__(name)


# Not frozen, since that would treble the cost of each of the millions that a run makes.
@dataclass
class CallSite:
    """What a binding may know of a call."""

    names: tuple[str, ...]
    shapes: tuple[tuple[int, ...], ...]
    dtypes: tuple[str, ...]
    # That of the first input that is data, or the result's where there is none.
    element_type: str
    mode: str
    device: str
    attrs: Attributes = field(default_factory=Attributes)
    # None when the call is invalid, and `broken` then names the constraint.
    result_shape: tuple[int, ...] | None = None
    broken: str | None = None
    # For a derivative, the result's element type in this form.
    result_dtype: str | None = None
    # The op's results: their names and, for a valid call, their shapes and element types.
    result_names: tuple[str, ...] = ("result",)
    results: tuple[tuple[tuple[int, ...], str], ...] = ()
    # A statement that comes before the call, and an expression in its results to give instead.
    projection: str = ""
    returns: str = ""
    recipe: str | None = None
    staging: Staging = field(default_factory=Staging)
    # For an oracle of layouts: each input's axes from major to minor, or its room for entries.
    layouts: tuple[Any, ...] = ()
    tf32: bool = False
    # Whether the framework's 64-bit types are switched on, where they are off by default.
    has_64_bits: bool = True

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(map(len, self.shapes))

    @property
    def rank(self) -> int:
        return len(self.shapes[0])

    @property
    def inputs(self) -> str:
        return ", ".join(self.names)

    @property
    def parameters(self) -> list[str]:
        """The inputs, and then a derivative's tangents and cotangents."""
        return [*self.names, *(slot.name for slot in directions(self.names, self.staging))]

    @property
    def mapped(self) -> MappedAxes:
        """Under vmap, the mapped axis of each parameter."""
        return self.staging.mapped + (0,) * (len(self.parameters) - len(self.names))


@dataclass(frozen=True)
class Limit:
    """One edge of a domain, with its reason from the api's signature or documentation."""

    reason: str
    allows: Callable[[CallSite], object]
    # For a limit on nothing but the element type, the types that it allows.
    types: tuple[str, ...] | None = None
    # Where the api must refuse what the op allows, the name of that further constraint.
    constraint: str | None = None


@dataclass(frozen=True)
class Since:
    """Valid calls that an api takes only from some release on. Before, they are unsupported."""

    release: str
    reason: str
    is_needed: Callable[[CallSite], object]


@dataclass(frozen=True)
class Waiver:
    """Parameters of an api that no form passes, and why."""

    reason: str
    parameters: tuple[str, ...]


def waive(reason: str, *parameters: str) -> Waiver:
    return Waiver(reason, parameters)


def refuses(limit: Limit, constraint: str) -> Limit:
    """The api documents that a call past this limit is an error, so `rejection` tries some."""
    return Limit(
        limit.reason, lambda site: site.broken or limit.allows(site), constraint=constraint
    )


def element_types(reason: str, *types: str) -> Limit:
    return Limit(reason, lambda site: site.broken or site.element_type in types, types)


def lenient(reason: str, *constraints: str) -> Limit:
    """The api gives a meaning to calls that break these constraints."""
    return Limit(reason, lambda site: site.broken not in constraints)


def only(reason: str, **attrs: object) -> Limit:
    """The api has no way to pass other values of these attributes."""
    return Limit(reason, lambda site: all(site.attrs[name] == attrs[name] for name in attrs))


def ranks(*wanted: int) -> Limit:
    """The api, or this meaning of it, is for inputs of exactly these ranks."""
    reason = f"takes rank {' and '.join(map(str, wanted))}"
    return Limit(reason, lambda site: site.ranks == wanted)


def only_ranks(*wanted: int) -> Limit:
    return refuses(ranks(*wanted), "input-ranks")


VALID = Limit("is spelled from the sizes of a valid call", lambda site: site.broken is None)
UNCHECKED = Limit("does not check its input", VALID.allows)

# A template has a {field} for each attribute. Lines before the last are statements.
Code = str | Callable[[CallSite], str]


class Plugin(NamedTuple):
    """A module of the user's, and the folder that it is imported from."""

    module: str
    folder: str
    # Its file within that folder. None for one that is installed.
    file: str | None


@dataclass(frozen=True)
class Form:
    """One way to pass the arguments. Case files refer to it by name."""

    name: str
    code: Code
    limits: tuple[Limit, ...] = ()
    # The api's convention for a result's type, from the op's. A list has a type for each result.
    result_dtype: Callable[[str], str | Sequence[str]] | None = None
    # Whether a result that is real by nature has the input's complex type.
    stays_complex: bool = False
    # Whether it documents an error, or a result that is not finite, for values that are invalid.
    signals: bool = False
    in_place: bool = False
    # Whether it promises nothing for NaN or infinity, as a sparse kernel that skips zeros cannot.
    finite_only: bool = False
    # Whether the api is written as several ops, each of which rounds its result to a half type.
    rounds_steps: bool = False
    # Whether it runs with the framework's 64-bit types on, where they are off by default.
    has_64_bits: bool = True
    # Whether the call names the element type as its accumulator, as NumPy's `dtype=` does.
    sets_accumulator: bool = False
    # For which calls it multiplies and then sums, and so rounds each product to the element type.
    rounds_products: Callable[[CallSite], object] = lambda site: False
    # An oracle computes no values. Its code gives what the framework says of the result's "dtype"
    # and "shape", or, for inputs with that kind of layout, of its "layout" or of "bitcast".
    oracle: Literal["shape", "dense", "sparse"] | None = None
    since: Since | None = None
    # For a form that surrounds a user's kernel with more code: the properties that try it.
    only_for: tuple[str, ...] = ()
    eager_only: bool = False
    # For a form that converts a dense op's inputs to whole numbers: the recipe that suits their
    # type. Only `values` tries such a form, and less often than the others.
    recipe: str | None = None


def form(name: str, code: Code, *limits: Limit, **options: Any) -> Form:
    return Form(name, code, limits, **options)


@dataclass(frozen=True)
class Binding:
    op: str
    api: str
    forms: tuple[Form, ...]
    # A composed binding is several calls that stand in for an api that the framework lacks.
    origin: Literal["native", "composed", "user"] = "native"
    # Those that hold for every form that computes values. Each such form also lists them.
    limits: tuple[Limit, ...] = ()
    # Whether it goes through a compiler in every mode, and so is never cheap.
    compiles: bool = False
    # Whether a compiler expands it into a long iteration.
    iterates: bool = False
    # For a user's kernel, its module, which the code calls `plugin`.
    plugin: Plugin | None = None
    # The kinds of derivative that a user's kernel says it has, if it says.
    derivatives: tuple[Derivative, ...] | None = None
    waivers: tuple[Waiver, ...] = ()

    @property
    def native(self) -> bool:
        """Whether it is one api, of the framework or of the user."""
        return self.origin != "composed"

    @property
    def is_users(self) -> bool:
        return self.origin == "user"

    @property
    def declared_types(self) -> tuple[str, ...]:
        """The element types that a user's kernel says it is for, if it says."""
        return next((limit.types for limit in self.limits if limit.types), ())

    def refusing(self, site: CallSite) -> Limit | None:
        """The limit by which the api must refuse a call that the op allows."""
        return next((x for x in self.limits if x.constraint and not x.allows(site)), None)


Part = Code | Form | Limit | Waiver


def bind(
    op: str,
    api: str,
    *parts: Part,
    compiles: bool = False,
    iterates: bool = False,
    **options: Any,
) -> Binding:
    """Bare code is the form "plain". Limits and options hold for all forms."""
    limits = tuple(part for part in parts if isinstance(part, Limit))
    forms = [
        part if isinstance(part, Form) else Form("plain", part)
        for part in parts
        if not isinstance(part, Limit | Waiver)
    ]
    limited = tuple(replace(f, limits=limits + f.limits, **options) for f in forms)
    waivers = tuple(part for part in parts if isinstance(part, Waiver))
    return Binding(op, api, limited, "native", limits, compiles, iterates, waivers=waivers)


def limited(binding: Binding, *limits: Limit) -> Binding:
    forms = tuple(replace(form, limits=limits + form.limits) for form in binding.forms)
    return replace(binding, forms=forms, limits=limits + binding.limits)


def same_name(
    op: str, arguments: str, modules: Iterable[str], *parts: Part, name: str = "", **options: Any
) -> list[Binding]:
    """The function of each module that has the op's name, or `name`, and takes these arguments."""
    apis = (f"{module}.{name or op}" for module in modules)
    return [bind(op, api, f"{callee(api)}({arguments})", *parts, **options) for api in apis]


def callee(api: str) -> str:
    """With the short names that scripts import."""
    return api.replace("jax.numpy.", "jnp.").replace("torch.nn.functional.", "F.")


def compose(op: str, *parts: Code | Form | Limit) -> Binding:
    return replace(bind(op, f"composed.{op}", *parts, VALID), origin="composed")


def oracle(op: str, api: str, kind: Any, code: Code, *limits: Limit) -> Binding:
    """XLA has dropped sparse layouts, so whatever stands in for one is labelled an analogue."""
    name = {"shape": "inference", "dense": "dense-layout", "sparse": "sparse-layout-analogue"}[kind]
    return Binding(op, api, (Form(name, code, limits, oracle=kind),))


def gathered(package: str, path: Iterable[str]) -> tuple[list[Binding], dict[str, str]]:
    """The `BINDINGS` and `GAPS` of a package's modules.

    A later binding of the same op and api, such as an oracle, adds its forms to the first.
    """
    found: dict[tuple[str, str], Binding] = {}
    gaps: dict[str, str] = {}
    for entry in pkgutil.iter_modules(path):
        module = importlib.import_module(f"{package}.{entry.name}")
        gaps |= getattr(module, "GAPS", {})
        for binding in module.BINDINGS:
            first = found.setdefault((binding.op, binding.api), binding)
            if first is not binding:
                found[binding.op, binding.api] = replace(first, forms=first.forms + binding.forms)
    return list(found.values()), gaps


def literal(value: object) -> str:
    """Source text for an attribute or an element."""
    if isinstance(value, complex):
        plain = cmath.isfinite(value) and value.real and value.imag
        return repr(value) if plain else f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float) and not cmath.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    text = repr(value)
    # Double quotes, as in the rest of a script, wherever that needs no escaping.
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in text else text
