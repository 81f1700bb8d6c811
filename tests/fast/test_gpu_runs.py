"""What a run on a GPU makes of the defects that a CPU shows."""

from dataclasses import replace

from msgspec.structs import replace as changed
from records import finding

from opconform.adapters.targets import BACKENDS, Target
from opconform.properties.cases.subject import Subject
from opconform.reports.defects import worst_defect_first
from opconform.runner.baselines import reading


def test_the_builtin_defects_are_known_on_a_gpu_and_never_fixed_there():
    (binding,) = [b for b in BACKENDS["torch"].bindings if b.api == "torch.det"]
    baseline, on_cpu = reading.load("builtin"), Subject(binding, Target("torch"))
    known = baseline.known(replace(on_cpu, target=Target("torch", device="gpu:1")))
    assert [x.key for x in known] == [x.key for x in baseline.known(on_cpu)] != []
    assert not any(x.witnesses for x in known)


def test_what_only_a_gpu_shows_comes_first():
    on_cpu = finding(defect="both", severity="high")
    gpu = changed(on_cpu.target, device="gpu")
    shared, own = changed(on_cpu, target=gpu), finding(defect="own", severity="low", target=gpu)
    assert [x.defect for x in worst_defect_first([on_cpu, shared, own])] == ["own", "both", "both"]
