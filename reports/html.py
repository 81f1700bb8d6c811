"""report.html: one file that needs nothing else.

The template draws the verdict, the matrix and the findings, so they show without scripts.
templates/report.js filters them, and draws the long tables from packed rows.
"""

import base64
import hashlib
import re
import shlex
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from ..properties.cases.severity import SEVERITIES
from ..properties.judging.registry import PROPERTIES
from . import outcomes, page_defects, page_tables
from .details import headline
from .heat_maps import heat_maps
from .plain_text import counted, printable
from .record import Report

# The main script hides most of a long page, so laying it out as it arrives would be wasted.
_FIRST_SCRIPT = 'document.documentElement.classList.add("loading");'


def render(report: Report, folder: Path) -> str:
    """`folder` holds the repro scripts."""
    script = files(__package__).joinpath("templates/report.js").read_text(encoding="utf-8")
    units = outcomes.with_untried(report)
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for target in outcomes.targets(report):
        families[outcomes.family(target)][str(target)] = target.version
    shown = {target for targets in families.values() for target in targets}
    for name in sorted({unit.place.target for unit in units} - shown):
        # It ran nothing, so its release is not known.
        families[re.split("[:@]", name)[0]][name] = ""
    properties = {unit.place.property for unit in units}
    return (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            verdict=outcomes.verdict(report),
            totals=outcomes.totals(report),
            versions=outcomes.versions(report),
            gpus=outcomes.gpus(report),
            half_levels=outcomes.half_levels(report),
            families=families,
            properties=[p for p in PROPERTIES if p in properties]
            + sorted(properties - {*PROPERTIES}),
            severities=SEVERITIES,
            defects=page_defects.defects(report, folder),
            fixed=[(unit.place, item) for unit in units for item in unit.fixed],
            cells=page_tables.cells(units),
            packed=page_tables.packed(units, families),
            script=Markup(script),
            first_script=Markup(_FIRST_SCRIPT),
            script_hashes=[_digest(_FIRST_SCRIPT), _digest(script)],
        )
    )


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        # A long run must keep the templates that fit its code, if the package is replaced.
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    filters: dict[str, Callable[..., Any]] = {
        "counted": counted,
        "heat_maps": heat_maps,
        "headline": headline,
        "failing_types": outcomes.failing_types,
        "place_of": outcomes.place_of,
        "anchor": page_defects.anchor,
        "search_words": page_defects.search_words,
        "shell": shlex.join,
        # The prefix keeps a path from being read as a scheme or a host.
        "file_link": lambda name: "./" + quote(name, errors="replace"),
    }
    templates.filters |= filters
    templates.globals["suspect"] = outcomes.SUSPECT
    templates.tests["web_link"] = lambda link: bool(re.fullmatch(r"(?i)https?://\S+", link))
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
