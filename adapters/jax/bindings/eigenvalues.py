"""JAX's apis for the eigenvalues and eigenvectors of any square matrix."""

from ...binding import Limit, form, waive
from ..spellings import bind_lax, bind_numpy

_NO_DERIVATIVE = Limit("differentiates eigenvectors only on request", lambda c: not c.staging.wrt)
_ON_A_GPU = waive("it chooses among a GPU's libraries", "implementation", "use_magma")
_RIGHT = "jax.lax.linalg.eig(a, compute_left_eigenvectors=False"
_LEFT = "w, v = jax.lax.linalg.eig(a.mT.conj(), compute_right_eigenvectors=False)\nw.conj(), v"

BINDINGS = [
    bind_numpy("eig", "eig", "tuple(jnp.linalg.eig(a))", _NO_DERIVATIVE),
    bind_lax(
        "eig",
        "eig",
        form("plain", f"tuple({_RIGHT}))", _NO_DERIVATIVE),
        form("differentiable", f"tuple({_RIGHT}, enable_eigvec_derivs=True))"),
        form("left", _LEFT, _NO_DERIVATIVE),
        _ON_A_GPU,
    ),
    bind_numpy("eigvals", "eigvals", "jnp.linalg.eigvals(a)"),
]
