"""Functions of a matrix whose result is as whole as its input."""

import numpy as np

from .. import dtypes
from ..accuracy.exact import Exact
from ..attributes import Integer
from ..calls import Call, call
from ..dtypes import Array
from ..families.dense import draw_matrices
from ..inputs.elements import Compared
from ..inputs.sampling import Draw
from ..op import op
from ..rules.constraints import IS_MATRIX, IS_SQUARE, TAKES_TYPE, Constraint
from ..rules.shapes import Shape, merge, split_matrix, taken_dtype

NOT_INVERTED = Constraint("exponent-not-negative", "integers have no inverse among the integers")

_WHOLE = (*dtypes.INTEGERS, "bool")


def _power_shape(a: Shape, *, n: int) -> Shape:
    batch, rows, cols = split_matrix(a)
    taken_dtype(_WHOLE, a)
    NOT_INVERTED.require(n >= 0, n=n)
    order = merge(IS_SQUARE, rows, cols)
    return a.with_dims(*batch, order, order)


def _power_sample(draw: Draw, dtype: str) -> Call:
    return call(dtype, draw_matrices(draw, square=True), n=draw.choice("n", (2, 3, 0, 1, 4, 5, 13)))


@op(
    shape=_power_shape,
    constraints=(IS_MATRIX, TAKES_TYPE, IS_SQUARE, NOT_INVERTED),
    sample=_power_sample,
    values=Compared(),
    accuracy=Exact(),
    derivatives=None,
    data_types=_WHOLE,
    batches=True,
)
def integer_matrix_power(a: Array, *, n: Integer) -> Array:
    """`matrix_power` of integers, which wrap around, or of booleans, whose sum is their "or".

    >>> evaluate("integer_matrix_power", [[True, True], [False, True]], n=3).tolist()
    [[True, True], [False, True]]
    """
    return np.array(np.linalg.matrix_power(a, n))
