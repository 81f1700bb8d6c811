"""Writes docs/findings.md and repros/ from the builtin baseline. Needs the pinned releases.

Each defect's witnesses run, plainest first, until one gives a script that fails on its own.
"""

import multiprocessing
import os
import runpy
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from opconform.adapters.workers.supervision import DEFAULT_TIMEOUT, Supervisor
from opconform.properties.cases.case import Case
from opconform.properties.cases.severity import SEVERITIES
from opconform.properties.cases.subject import Subject
from opconform.properties.cases.verdicts import SYMPTOMS, one_line
from opconform.properties.judging.executor import Executor
from opconform.properties.programs.failures import ProgramFailure
from opconform.properties.programs.files import StoredProgram
from opconform.properties.programs.judging import Failing, Judge
from opconform.properties.programs.shrinking import first_stage
from opconform.properties.search.confirming import CONFIRMING_RUNS, ConfirmedFailure
from opconform.properties.search.failures import FailureGroup, key
from opconform.properties.search.shrinking import FailingCase
from opconform.reports import findings, program_findings
from opconform.reports.record import Finding, TargetRecord
from opconform.runner.baselines import reading
from opconform.runner.baselines.baseline import decoded
from opconform.runner.baselines.format2 import Defect, Witness

ROOT = Path(__file__).parents[1]
FRAMEWORKS = {"tensorflow": "TensorFlow", "torch": "PyTorch", "jax": "JAX"}
ABOUT_VALUES = ("wrong-values", "imprecise", "stray-write")
MOST_APIS = 6
MOST_SECONDS = 120
# How long a script waits for a call that is known never to return.
HANG_SECONDS = 10
WIDTH = 160

INTRODUCTION = """\
# Defects of the pinned releases

opconform has found {count} distinct defects in {releases}, on the CPU. Each
has a script that fails with only NumPy and the framework.

They are counted by cause, so one defect covers all its apis, modes and element types. Causes and
[severities](properties.md#severity) are model-labelled, from the failing cases and in part from the
frameworks' source, and no maintainer has confirmed them. An imprecise result is outside
[opconform's bound](numerics.md), which may be more than its framework promises.

A keyword search of a stored copy of the upstream trackers found a related report for {linked}. It
was not exhaustive, so the others are not claimed to be new.

`python tools/generate_findings.py` writes this page from the
[builtin baseline](../runner/baselines/builtin.toml), and runs each script."""


class Shown(NamedTuple):
    defect: Defect
    finding: Finding
    values: str
    script: str


def plainness(witness: Witness) -> tuple[object, ...]:
    stored, badness = decoded(witness.case), SYMPTOMS.index(witness.symptom.split("/")[1])
    if isinstance(stored, StoredProgram):
        return badness, len(stored.program.steps)
    return (
        badness,
        stored.prop.name == "gradients",
        not stored.subject.binding.native,
        stored.subject.target.mode != "eager",
        stored.case.structure.elements,
    )


def values_of(subject: Subject, case: Case) -> str:
    """The inputs of one call. Under vmap, the first axis holds the lanes."""
    names = subject.op.input_names(len(case.inputs))
    stacks = case.inputs if case.sets > 1 else [x[0, ...] for x in case.inputs]
    shown = map(findings.show_array, stacks, (shape.dtype for shape in case.structure.call.inputs))
    return "\n".join(f"{name} = {one_line(x, WIDTH)}" for name, x in zip(names, shown, strict=True))


def run_script(folder: str) -> None:
    os.chdir(folder)
    with open("output", "w", buffering=1) as sys.stdout, open(os.devnull, "w") as quiet:
        os.dup2(quiet.fileno(), 2)
        runpy.run_path("repro.py", run_name="__main__")


def fails_alone(script: str) -> bool:
    """In a fork of a process that has only imported the framework, which saves that time."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "repro.py").write_text(script)
        process = multiprocessing.get_context("forkserver").Process(
            target=run_script, args=[folder]
        )
        process.start()
        process.join(MOST_SECONDS)
        process.kill()
        process.join()
        status, output = process.exitcode, Path(folder, "output").read_text()
    # A script that is itself broken exits 1 too, but does not get as far as an observation.
    return "expected:" in output and (status < 0 or (status == 1 and "observed:" in output))


def show(supervisor: Supervisor, defect: Defect) -> Shown | None:
    tries = CONFIRMING_RUNS if any(rule.flaky for rule in defect.rules) else 1
    for witness in sorted(defect.witnesses, key=plainness) * tries:
        stored = decoded(witness.case)
        supervisor.timeout = HANG_SECONDS if stored.timeout else DEFAULT_TIMEOUT
        if isinstance(stored, StoredProgram):
            if shown := show_program(supervisor, defect, stored):
                return shown
            continue
        executor = Executor(stored.subject.binding, stored.subject.target, supervisor)
        failures = stored.prop.judge(executor, stored.case).failures
        version, target = supervisor.facts["version"], executor.target
        if stored.case.structure.neighbour is not None or tries > 1:
            supervisor.refresh()
        for failure in failures:
            if (name := key(executor, stored.prop, failure)).endswith(f"/{witness.symptom}"):
                failing = FailingCase(stored.prop, None, stored.case, failure)
                group = FailureGroup(name, failing, None)
                confirmed = ConfirmedFailure(group, failing, 1, 1, stored.timeout and HANG_SECONDS)
                record = TargetRecord(target.framework, version, target.mode, target.device)
                finding, files = findings.file(executor, record, confirmed, Path(), defect.id)
                if fails_alone(script := files[finding.repro].decode()):
                    return Shown(defect, finding, values_of(executor, stored.case), script)
    return None


def show_program(supervisor: Supervisor, defect: Defect, stored: StoredProgram) -> Shown | None:
    target, judge = stored.target, Judge(stored.target, supervisor)
    evaluated = stored.evaluated(target)
    if (failure := judge.alone(evaluated, judge.whole).failure) is None:
        return None
    failing = Failing(evaluated, failure)
    stage, name = first_stage(judge, failing).name, failing.key
    found = ProgramFailure(name, stored.program, failure, {failing.traits}, None, stage, name, 1, 1)
    record = TargetRecord(target.framework, supervisor.facts["version"], target.mode, target.device)
    finding, files = program_findings.file(target, record, found, Path(), defect.id)
    script = files[finding.repro].decode()
    return Shown(defect, finding, "", script) if fails_alone(script) else None


def show_all(defects: Sequence[Defect]) -> list[Shown]:
    multiprocessing.set_forkserver_preload(["__main__", defects[0].framework])
    with closing(Supervisor(DEFAULT_TIMEOUT)) as supervisor:
        return [shown for defect in defects if (shown := show(supervisor, defect))]


def apis_of(defect: Defect) -> str:
    apis = sorted({api.split("/")[1] for rule in defect.rules for api in rule.apis})
    text = ", ".join(f"`{api}`" for api in apis[:MOST_APIS])
    return f"{text} and {len(apis) - MOST_APIS} more" if len(apis) > MOST_APIS else text


def section(shown: Shown) -> str:
    defect, finding = shown.defect, shown.finding
    rows = {
        "key": f"{finding.key} on {finding.target}",
        "call": finding.call,
        "inputs": finding.inputs,
        "values": "" if finding.property == "shapes" else shown.values,
        "right": one_line(finding.expected, WIDTH),
        # TensorFlow adds a path of the machine that it runs on.
        "observed": one_line(finding.observed.partition(" Python Code Location:")[0], WIDTH),
        "problem": one_line(finding.message, WIDTH) if finding.symptom in ABOUT_VALUES else "",
        "stage": finding.stage,
    }
    modes = ", ".join(sorted({mode for rule in defect.rules for mode in rule.modes}))
    apis = ", ".join(f"`{api}`" for api in finding.apis) or apis_of(defect)
    notes = [f"{apis}; {modes}", f"[Script](../{finding.repro})"]
    if defect.link:
        notes.append(f"[Upstream report]({defect.link})")
    if all(rule.depends_on_processor for rule in defect.rules):
        notes.append("It depends on the processor")
    elif any(rule.flaky for rule in defect.rules):
        notes.append("It does not fail every time")
    indented = {name: text.replace("\n", "\n" + " " * 9) for name, text in rows.items() if text}
    block = "\n".join(f"{name:<9}{text}" for name, text in indented.items())
    return f"### {defect.id}\n\n{defect.reason}.\n\n```\n{block}\n```\n\n{'. '.join(notes)}."


def render(shown: Sequence[Shown], unseen: Sequence[Defect]) -> str:
    versions = {s.finding.target.framework: s.finding.target.version for s in shown}
    releases = [f"{name} {versions[own].split('+')[0]}" for own, name in FRAMEWORKS.items()]
    introduction = INTRODUCTION.format(
        count=len(shown),
        releases=f"{', '.join(releases[:-1])} and {releases[-1]}",
        linked=sum(bool(s.defect.link) for s in shown),
    )
    table, parts = [f"| Severity | {' | '.join(FRAMEWORKS.values())} | All |", "|---" * 5 + "|"], []
    for severity in SEVERITIES:
        own = [s for s in shown if s.defect.severity == severity]
        counts = [sum(s.defect.framework == name for s in own) for name in FRAMEWORKS]
        cells = " | ".join(map(str, [*counts, len(own)]))
        table.append(f"| [{severity}](#{severity}-severity) | {cells} |")
        parts += [f"## {severity.title()} severity", *map(section, own)]
    if unseen:
        lines = (f"- `{defect.id}`: {defect.reason}." for defect in unseen)
        preface = "The baseline also has these, but no script failed on its own on this processor."
        parts += ["## Not counted", preface, "\n".join(lines)]
    return "\n\n".join([introduction, "\n".join(table), *parts]) + "\n"


def main() -> None:
    defects = sorted(reading.load("builtin").defects, key=lambda x: (x.framework, x.id))
    lists = [[defect for defect in defects if defect.framework == name] for name in FRAMEWORKS]
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as processes:
        by_id = {x.defect.id: x for own in processes.map(show_all, lists) for x in own}
    shutil.rmtree(ROOT / "repros", ignore_errors=True)
    (ROOT / "repros").mkdir()
    for shown in by_id.values():
        (ROOT / shown.finding.repro).write_text(shown.script)
    unseen = [defect for defect in defects if defect.id not in by_id]
    (ROOT / "docs/findings.md").write_text(render([by_id[x] for x in sorted(by_id)], unseen))


if __name__ == "__main__":
    main()
