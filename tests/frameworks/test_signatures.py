"""Each parameter of each api is passed by some form of its bindings, or is waived with a reason."""

import ast
import itertools
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from opconform.adapters.binding import callee
from opconform.adapters.targets import BACKENDS, Target
from opconform.properties.cases.subject import Subject, exclusion
from opconform.properties.search.pools import PoolSize, pool
from opconform.reference.inputs.sampling import Draw
from opconform.reference.op import OPS

# Parameters that many apis have, and why no binding passes them.
WAIVED_EVERYWHERE = {
    "tensorflow": {
        "name": "it only labels a graph's node",
        **dict.fromkeys(
            ("grad_a", "grad_b", "grad_x", "grad_y"),
            "it only tells XLA that an input is a gradient",
        ),
    },
    "jax": {
        **dict.fromkeys(("out", "overwrite_input"), "JAX's arrays never change"),
        **dict.fromkeys(
            ("device", "sharding", "out_sharding", "axis_name", "axis_index_groups"),
            "it is for placing an array on several devices",
        ),
        **dict.fromkeys(
            (
                "overwrite_a",
                "overwrite_b",
                "check_finite",
                "debug",
                "lwork",
                "turbo",
                "lapack_driver",
            ),
            "it is SciPy's, and JAX documents it as unused",
        ),
        "accuracy": "it asks a TPU for another budget than the default",
    },
    "torch": dict.fromkeys(
        ("device", "layout", "pin_memory", "requires_grad", "memory_format", "non_blocking"),
        "it says where the result lies, and not what it holds",
    ),
}


def spellings(subject):
    """The source of some valid calls of each form."""
    entries = pool(subject.op, PoolSize(60, 20, 9, 200))
    for form in (form for form in subject.binding.forms if not form.oracle):
        sites = (subject.site(entry.call) for entry in entries)
        inside = [site for site in sites if not exclusion(form, site)]
        if not inside and form.limits:
            # Its calls are those of another element type.
            calls = (
                subject.op.draw(Draw.replaying(entry.picks), dtype)
                for entry in entries
                for dtype in subject.op.element_types
            )
            inside = (site for site in map(subject.site, calls) if not exclusion(form, site))
        for site in itertools.islice(inside, 12):
            yield str(subject.target.backend.spell(form, site))


def uses(api, source):
    """For each call of the api: how many arguments it has by position, and its keywords."""
    is_method = ".Tensor." in api or ".Array." in api
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            if name in (api, callee(api)) or (is_method and name.endswith(api[api.rindex(".") :])):
                yield len(node.args) + is_method, [keyword.arg for keyword in node.keywords]


@pytest.mark.parametrize("framework", BACKENDS)
def test_each_parameter_is_passed_or_waived(framework):
    passed, waived = defaultdict(list), defaultdict(set)
    for binding in BACKENDS[framework].bindings:
        if binding.native and binding.op in OPS:
            for source in spellings(Subject(binding, Target(framework))):
                passed[binding.api] += uses(binding.api, source)
            waived[binding.api] |= {name for x in binding.waivers for name in x.parameters}
    # An operator, such as `x[i]`, has no parameters to leave out.
    called = [api for api, found in passed.items() if found]
    script = Path(__file__).with_name("parameters_of.py")
    printed = subprocess.check_output([sys.executable, script, framework, *called], text=True)
    missing = {}
    for api, (positional, names) in json.loads(printed).items():
        used = {name for count, words in passed[api] for name in (*positional[:count], *words)}
        if left := set(names) - used - waived[api] - set(WAIVED_EVERYWHERE[framework]):
            missing[api] = sorted(left)
    assert called
    assert not missing, "\n".join(f"{api}: {names}" for api, names in missing.items())
