"""Prints, for each api, its parameters that go by position, and then all of them."""

import ast
import functools
import importlib
import inspect
import json
import re
import sys


def documented(function, name, is_method):
    """A function of PyTorch that is written in C++ starts its documentation with its signature."""
    found = re.search(rf"{name}\((.*?)\)(?: ->|\n)", function.__doc__ or "", re.DOTALL)
    if found is None:
        return [], []
    text = re.sub(r"bool (?=\w)", "", found[1].replace("\\*", "*"))
    try:
        arguments = ast.parse(f"def f({text}): pass").body[0].args
    except SyntaxError:
        positional = re.findall(r"(?:^|,\s*)(\w+)", text.partition("*")[0])
        keywords = re.findall(r",\s*(\w+)", text.partition("*")[2])
    else:
        positional = [x.arg for x in (*arguments.posonlyargs, *arguments.args)]
        keywords = [x.arg for x in arguments.kwonlyargs]
    positional = ["self"] * is_method + positional
    return positional, positional + keywords


def parameters(module, api):
    if api.startswith("jax.Array."):
        module, api = module.numpy.zeros(1), api.replace("jax.Array", "array")
        positional, names = parameters(module, api)
        return ["self", *positional], names
    if api.startswith("xla."):
        module = importlib.import_module("tensorflow.compiler.tf2xla.python.xla")
    function = functools.reduce(getattr, api.split(".")[1:], module)
    try:
        own = inspect.signature(function).parameters.values()
    except ValueError:
        return documented(function, api.rpartition(".")[2], ".Tensor." in api)
    named = [x for x in own if x.kind not in (x.VAR_POSITIONAL, x.VAR_KEYWORD)]
    return [x.name for x in named if x.kind is not x.KEYWORD_ONLY], [x.name for x in named]


if __name__ == "__main__":
    framework, *apis = sys.argv[1:]
    module = importlib.import_module(framework)
    if framework == "jax":
        importlib.import_module("jax.scipy.special")
    print(json.dumps({api: parameters(module, api) for api in apis}))
