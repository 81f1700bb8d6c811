"""Prints, as JSON, the default (rtol, atol) of each installed framework's own test utilities."""

import inspect
import json

from opconform.reference import dtypes

Tolerances = dict[str, tuple[float, float]]

SOURCES = {
    "tensorflow": "tf.test.TestCase.assertAllCloseAccordingToType",
    "torch": "torch.testing.assert_close",
    "jax": "jax._src.public_test_util.default_tolerance, as both rtol and atol",
}


def _of_tensorflow() -> Tolerances:
    import tensorflow as tf

    defaults = inspect.signature(tf.test.TestCase.assertAllCloseAccordingToType).parameters
    prefixes = {"float16": "half_", "bfloat16": "bfloat16_", "float32": "float_"}
    prefixes["complex64"] = prefixes["float32"]

    def default(dtype: str, name: str) -> float:
        return float(defaults[prefixes.get(dtype, "") + name].default)

    return {dtype: (default(dtype, "rtol"), default(dtype, "atol")) for dtype in dtypes.INEXACT}


def _of_torch() -> Tolerances:
    import torch
    from torch.testing._comparison import default_tolerances

    return {dtype: default_tolerances(getattr(torch, dtype)) for dtype in dtypes.INEXACT}


def _of_jax() -> Tolerances:
    from jax._src.public_test_util import default_tolerance

    defaults = {dtype.name: tolerance for dtype, tolerance in default_tolerance().items()}
    return {dtype: (defaults[dtype], defaults[dtype]) for dtype in dtypes.INEXACT}


if __name__ == "__main__":
    print(json.dumps({"tensorflow": _of_tensorflow(), "torch": _of_torch(), "jax": _of_jax()}))
