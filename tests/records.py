"""Small records made by hand, for the tests of the reports."""

from opconform.reports.record import (
    AlsoFails,
    Elsewhere,
    Finding,
    Fixed,
    Lost,
    Machine,
    Report,
    Result,
    Sighting,
    TargetRecord,
    Unreached,
    Window,
)

TORCH = TargetRecord("torch", "2.13.0", "eager", "cpu")
JAX = TargetRecord("jax", "0.10.2", "jit", "cpu")
MACHINE = Machine(processor="A", features=[], system="Linux", python="3.11", numpy="2", flags={})
KEY = "trace/torch.trace/values/wrong-values"

# Markup for HTML, XML, Markdown and rich, escape sequences, and characters that XML forbids.
AWKWARD = (
    "</script></pre></title><img src=x onerror=\"document.title='ran'\">]]><!-- &amp; {{7*7}} "
    "a|b\\| `c` ``d [e](https://example.org) @team\n\n# [/bold] "
    "\x1b[2J\x9b\x00\r\u202e\ud800\uffff é"
)


def result(**changes):
    fields = {
        "op": "trace",
        "api": "torch.trace",
        "native": True,
        "property": "values",
        "target": TORCH,
        "compared": 40,
        "structures": 5,
        **dict.fromkeys(("unsupported", "undecided", "failed", "avoided"), 0),
        **dict.fromkeys(("inferable", "inferred"), 0),
        "forms": ["plain"],
        "dtypes": ["float32", "int8"],
        "unsupported_dtypes": [],
        "known": 0,
        "derivatives": [],
        "unsupported_derivatives": [],
        "worst_errors": {},
        "passing_traits": [],
    }
    return Result(**fields | changes)


def unsupported(**changes):
    nothing = {"compared": 0, "unsupported": 8, "dtypes": [], "unsupported_dtypes": ["float32"]}
    return result(**nothing | changes)


def finding(key=KEY, **changes):
    op, api, prop, symptom = key.split("/")[:4]
    fields = {
        "key": key,
        "op": op,
        "api": api,
        "native": True,
        "target": TORCH,
        "property": prop,
        "symptom": symptom,
        "flaky": False,
        "failed_runs": 5,
        "runs": 5,
        "call": f"{api}(x)",
        "inputs": "x: f32[3,1]",
        "message": "is 4.0, not 1.0",
        "expected": "f32[] 1.0",
        "observed": "f32[] 4.0",
        "failing_structures": 1,
        "failing_forms": ["plain"],
        "failing_dtypes": ["float32"],
        "others": [],
        "case": "cases/a.json",
        "repro": "repros/a.py",
        "status": "new",
        "elsewhere": [],
        "suspect": False,
        "failing_traits": [],
        "depends_on_values": False,
        "defect": f"{op}-{symptom}",
        "severity": "high",
        **dict.fromkeys(("excess", "window", "reason", "link")),
    }
    return Finding(**fields | changes)


def known(key=KEY, **changes):
    fields = {"status": "known", "reason": "wraps on tall matrices", "defect": "wraps"}
    return finding(key, **fields | changes)


def fixed(**changes):
    fields = {"key": KEY, "target": TORCH, "reason": "wrapped", "witness": "w", "defect": "wraps"}
    return Fixed(**fields | changes)


def lost(**changes):
    place = {"op": "trace", "api": "torch.trace", "property": "values", "target": TORCH}
    return Lost(**place | {"what": ["bfloat16"]} | changes)


def report(results=None, findings=(), **changes):
    fields = {
        "complete": True,
        "opconform": "0.1.0",
        "profile": "quick",
        "seed": 0,
        "preload": None,
        "seconds": 2.0,
        "results": [result()] if results is None else results,
        "findings": list(findings),
        "command": [],
        "machine": MACHINE,
        "baseline": "none",
        "strict": False,
        "fixed": [],
        "lost": [],
        "shard": None,
    }
    return Report(**fields | changes)


def report_full_of(text):
    """A report with this text in every field that a framework or a user can fill."""
    target = TargetRecord(text, text, text, text, name=text)
    place = {"op": text, "api": text, "property": text, "target": target}
    words = ("call", "inputs", "message", "expected", "observed", "case", "repro", "reason", "link")
    words += ("dtype", "staging", "arguments", "stage")
    new = finding(
        f"{text}/{text}/{text}/wrong-values",
        **place,
        **dict.fromkeys(words, text),
        defect=text,
        also_fails=[AlsoFails(f"{text}/a/b/c", text, text)],
        failing_forms=[text],
        failing_dtypes=[text],
        others=[Sighting(text, text, text)],
        elsewhere=[
            Elsewhere(
                framework=text,
                api=text,
                outcome="fails",
                message=text,
                mode="eager",
                device="cpu",
                alike=False,
            )
        ],
        window=Window(origin=[], shape=[], expected=[[text]], observed=[["1"]], wrong=[[True]]),
    )
    return report(
        [
            result(**place, forms=[text], dtypes=[text], worst_errors={text: 0.5}),
            unsupported(unsupported_dtypes=[text], unsupported_reason=text, target=target),
            result(api="torch.diag", target=target),
        ],
        [new, known("trace/torch.diag/values/crash", target=target, reason=text, link=text)],
        fixed=[fixed(key=text, target=target, reason=text, defect=text)],
        lost=[lost(**place, what=[text])],
        machine=Machine(
            processor=text,
            features=[text],
            system=text,
            python=text,
            numpy=text,
            flags={text: text},
        ),
        unreached=[Unreached(text, text, text, text, "budget")],
        command=[text],
        **dict.fromkeys(("opconform", "profile", "preload", "baseline"), text),
    )


def released_part(new, old):
    """`new`, without the fields that `old` lacks."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: released_part(new[name], old[name]) for name in old if name in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(released_part, new, old))
    return new
