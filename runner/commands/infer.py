"""`opconform infer`: shape text and NAME=JSON attributes in, the rule's answer out."""

import json
from collections.abc import Sequence
from typing import Any

import click

from ... import reference
from ...reference.catalogue import CATALOGUE
from ...reference.rules.named_sizes import ONE_SIZE
from ..errors import CLEAN, FINDINGS, Misuse


def infer(op: str, arguments: Sequence[str]) -> int:
    shapes = [text for text in arguments if "=" not in text]
    attrs: dict[str, Any] = {}
    for name, _, text in (text.partition("=") for text in arguments if "=" in text):
        if name.strip() in attrs:
            raise Misuse(f"the attribute {name.strip()} is given twice")
        attrs[name.strip()] = _value(name, text.strip())
    try:
        click.echo(reference.infer(op, *shapes, **attrs))
    except reference.InvalidCall as refusal:
        own = {constraint.name for constraint in CATALOGUE[op].constraints}
        if refusal.constraint not in {*own, ONE_SIZE.name}:
            raise Misuse(str(refusal)) from None
        click.echo(f"Invalid call: {refusal}", err=True)
        return FINDINGS
    except ValueError as error:
        raise Misuse(str(error)) from None
    return CLEAN


def _value(name: str, text: str) -> Any:
    """A shell strips the quotes from align="LEFT_LEFT", so bare text is a string."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if text.startswith(("[", "(", "{")):
            raise Misuse(f"the value of {name} is not JSON; write a list as [-1,1]") from None
        return text
