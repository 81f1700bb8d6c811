"""Spells programs as source. The worker and a repro script run the same statements."""

import ast
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...adapters.backend import EAGER, Stage
from ...adapters.binding import Attributes
from ...adapters.script import EntryPoint, Function, Script, Spelling
from ...adapters.targets import Target
from ...reference.dtypes import Array
from ...reference.programs import Unfit
from ..cases.subject import Subject
from .evaluating import Evaluated, Evaluation, Observed
from .program import Program, Size, Step, cotangent

Names = Mapping[str, str]


class _Named(int):
    """A number that a binding's code prints as a name."""

    name: str

    def __repr__(self) -> str:
        return self.name


def _statements(step: Step, index: int, evaluation: Evaluation, names: Names) -> list[str]:
    subject, structure = Subject(step.binding, evaluation.target), evaluation.structures[index]
    site, backend = subject.site(structure.call), evaluation.target.backend
    renamed = dict(zip(site.names, (names[name] for name in step.operands), strict=True))

    def named(size: Size) -> int:
        number = _Named(evaluation.shapes[size.input].sizes[size.axis])
        number.name = f"size_{len(renamed)}"
        renamed[number.name] = f"{names[size.input]}.shape[{size.axis}]"
        return number

    if any(step.sizes):
        site = replace(site, attrs=Attributes({**site.attrs, **step.attrs_with(named)}))
    statements, expression = backend.spell(step.form, site)
    if step.form.in_place and expression == site.names[0]:
        return [_renamed("\n".join(statements), renamed)]
    if statements:
        raise Unfit("its spelling has variables of its own")
    if step.form.in_place:
        return [_renamed(expression, renamed)]
    return [f"{', '.join(names[name] for name in step.results)} = {_renamed(expression, renamed)}"]


def _renamed(source: str, names: Names) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
    return ast.unparse(tree)


def require_spelling(step: Step, evaluation: Evaluation) -> None:
    """For a step that is about to be performed."""
    subject = Subject(step.binding, evaluation.target)
    site = subject.site(evaluation.structure(step).call)
    if evaluation.target.backend.spell(step.form, site).statements and not step.form.in_place:
        raise Unfit("its spelling has variables of its own")


def body(evaluated: Evaluated, names: Names) -> list[str]:
    """Raises `Unfit` unless one source serves all the runs."""
    by_shapes = {str(x.shapes): x for x in evaluated.evaluations}
    steps = list(enumerate(evaluated.program.steps))
    first, *others = (
        [line for index, step in steps for line in _statements(step, index, evaluation, names)]
        for evaluation in by_shapes.values()
    )
    if any(other != first for other in others):
        raise Unfit("its source depends on the sizes")
    return first


def numbered(programs: Sequence[Program]) -> list[dict[str, str]]:
    """Each one's variables. No name that a case file holds reaches the source."""
    inputs, results = (map(f"{x}{{}}".format, itertools.count()) for x in "xt")
    found = []
    for program in programs:
        names = {name: next(inputs) for name in program.inputs}
        for step in program.steps:
            for name in step.results:
                names[name] = names[step.operands[0]] if step.form.in_place else next(results)
        found.append(names)
    return found


class Source:
    """One function that holds some programs side by side. All or none of them have a `wrt`."""

    def __init__(self, target: Target, members: Sequence[Evaluated]) -> None:
        self._target, self._backend = target, target.backend
        self._members = list(zip(members, numbered([x.program for x in members]), strict=True))
        self.names = [names for _, names in self._members]
        self.runs = max(len(member.program.runs) for member in members)
        self._inputs = [names[x] for member, names in self._members for x in member.program.inputs]
        self._outputs = [names[x] for one, names in self._members for x in one.program.outputs]
        self._wrt = [names[x] for member, names in self._members for x in member.program.wrt]
        self._cotangents = [f"c{index}" for index in range(len(self._outputs)) if self._wrt]
        lines = [line for member, names in self._members for line in body(member, names)]
        self.call = Function("call", self._inputs, Spelling(tuple(lines), _listed(self._outputs)))

    @property
    def _compiles_derivative(self) -> bool:
        return bool(self._wrt) and not self._backend.compiles_backward

    @property
    def function(self) -> str:
        """The name of the one that is compiled."""
        return "derivative" if self._compiles_derivative else "call"

    def helpers(self, observed: Sequence[Observed]) -> list[Function | str]:
        found: list[Function | str] = [str(self._backend.vjp_source)] if self._wrt else []
        if self._compiles_derivative:
            parameters = [*self._inputs, *self._cotangents]
            found.append(Function("derivative", parameters, Spelling((), self._vjp("call"))))
        if any(x.kind == "sharing" for x in observed):
            found.append(str(self._backend.shares_memory_source))
        return found

    def _vjp(self, function: str) -> str:
        varied, call = ", ".join(self._wrt), f"{function}({', '.join(self._inputs)})"
        return f"vjp(lambda {varied}: {call}, [{varied}], {_listed(self._cotangents)})"

    def run(self, index: int, function: str, tensor: Callable[[Array], str]) -> list[str]:
        """Statements that make the inputs and set `results`. A member may repeat its last run."""
        lines, cotangents = [], iter(self._cotangents)
        for member, names in self._members:
            own = min(index, len(member.program.runs) - 1)
            run, shapes = member.program.runs[own], member.evaluations[own].shapes
            for name, x in run.buffers().items():
                lines.append(f"{_buffer(name, names, name in run.views)} = {tensor(x)}")
            # In the order of the inputs, which a program's file keeps.
            for name in run.arrays:
                if name not in run.views:
                    continue
                view = run.views[name]
                buffer = _buffer(run.hosts.get(name, name), names, is_viewed=True)
                template, sizes = str(self._backend.view_source), shapes[name].sizes
                made = template.format(buffer=buffer, shape=sizes, **view._asdict())
                lines.append(f"{names[name]} = {made}")
            for name in member.program.outputs if self._wrt else ():
                lines.append(f"{next(cotangents)} = {tensor(cotangent(shapes[name]))}")
        if self._wrt and not self._compiles_derivative:
            return [*lines, f"results = {self._vjp(function)}"]
        return [*lines, f"results = {function}({', '.join([*self._inputs, *self._cotangents])})"]

    def expression(self, position: int, observed: Observed) -> str:
        """After its run, for the member at `position`."""
        member, names = self._members[position]
        run, name = member.program.runs[observed.run], observed.name
        if observed.kind == "buffer":
            return _buffer(name, names, name in run.views)
        given = [x.program.wrt or x.program.outputs for x, _ in self._members]
        result = f"results[{sum(map(len, given[:position])) + given[position].index(name)}]"
        if observed.kind != "sharing":
            return result
        buffers = [_buffer(x, names, x in run.views) for x in run.arrays if x not in run.hosts]
        return f"shares_memory({result}, {_listed(buffers)})"

    def order(self, index: int) -> Iterator[tuple[int, int]]:
        """For what a run gives: the position of its member, and its own in `observed`."""
        for position, (member, _) in enumerate(self._members):
            yield from ((position, i) for i, x in enumerate(member.observed) if x.run == index)

    def script(self, stage: Stage) -> tuple[Script, list[Array]]:
        """Its `run` takes the arrays, makes all the runs, and gives what `order` lists for each."""
        arrays: list[Array] = []

        def tensor(x: Array) -> str:
            arrays.append(x)
            return f"given[{len(arrays) - 1}]"

        lines = ["seen = []"]
        for index in range(self.runs):
            seen = [
                self.expression(m, self._members[m][0].observed[i]) for m, i in self.order(index)
            ]
            lines += [*self.run(index, "compiled", tensor), f"seen += {_listed(seen)}"]
        definitions = [
            *self.helpers([x for member, _ in self._members for x in member.observed]),
            f"compiled = {stage.template.format(self.function)}",
            Function("run", ["*given"], Spelling(tuple(lines), "seen")),
        ]
        return self.with_entry(EntryPoint("run", definitions), stage is not EAGER), arrays

    def with_entry(self, entry: EntryPoint, is_compiled: bool) -> Script:
        text, backend = "\n".join(map(str, [self.call, *entry.definitions])), self._backend
        member = self._members[0][0]
        subject = Subject(member.program.steps[0].binding, self._target)
        site = subject.site(member.evaluations[0].structures[0].call)
        return Script(
            tuple(backend.imports_for(text)),
            tuple(backend.setup(site, text)),
            (self.call,),
            entry,
            backend.placement(self._target.device),
            None,
            is_compiled,
        )


def _buffer(name: str, names: Names, is_viewed: bool) -> str:
    return f"{names[name]}_buffer" if is_viewed else names[name]


def _listed(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"
