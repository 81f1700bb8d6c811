"""Which of PyTorch's apis give a result that shares memory with an operand.

The facts are those of the page "Tensor Views" in its documentation, and of each api's own page.
"""

from ..backend import Sharing
from ..binding import Binding, Form

_VIEWS = frozenset(
    """
    adjoint alias as_strided broadcast_to chunk diagonal expand mT movedim narrow permute select
    slice split squeeze swapaxes t tensor_split transpose unbind unfold unsqueeze view
    """.split()  # noqa: SIM905
)
# These give their operand, or a view of it, wherever that does the job.
_MAY_BE_VIEWS = frozenset(
    """
    broadcast_tensors conj conj_physical contiguous diff einsum flatten meshgrid positive ravel real
    reshape to
    """.split()  # noqa: SIM905
)
_BASIC_INDEXING = ("get_slice", "strided_slice")


def sharing(binding: Binding, form: Form) -> Sharing:
    name = binding.api.rpartition(".")[2]
    if form.in_place:
        return "restrides" if name.removesuffix("_") in _VIEWS else "view"
    # An index that is a tensor of rank 0 counts as an integer, and so gives a view.
    if name == "__getitem__" and binding.op not in _BASIC_INDEXING:
        return "either"
    if name in _MAY_BE_VIEWS or not binding.native or form.name == "no-offset":
        return "either"
    is_view = name in _VIEWS and not binding.api.startswith("torch.nn.")
    return "view" if is_view or binding.op in _BASIC_INDEXING else "copy"
