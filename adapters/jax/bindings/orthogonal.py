"""JAX's apis for QR, singular value and Hermitian eigenvalue decompositions."""

from ...binding import CallSite, Form, form, waive
from ...conventions.dtypes import TAKES_INTEGERS
from ...conventions.solvers import NOT_HERMITIAN, READS_BOTH_TRIANGLES, THIN
from ..spellings import bind_lax, bind_numpy, bind_scipy


def _uplo(function: str) -> list[Form]:
    def one_triangle(c: CallSite) -> str:
        return (
            f'jnp.linalg.{function}(a, "{"U" if c.attrs.upper else "L"}", symmetrize_input=False)'
        )

    return [
        form("plain", f"jnp.linalg.{function}(a)", READS_BOTH_TRIANGLES),
        form("one-triangle", one_triangle),
    ]


_PIVOTING = waive("QR with column pivoting is not covered", "pivoting", "use_magma")
_SUBSET = waive("only a TPU takes a part of the spectrum", "subset_by_index")

BINDINGS = [
    bind_numpy(
        "qr",
        "qr",
        lambda c: f'jnp.linalg.qr(a, "{"complete" if c.attrs.full_matrices else "reduced"}")',
        form("r-alone", 'jnp.linalg.qr(a)[0], jnp.linalg.qr(a, "r")', THIN),
    ),
    bind_scipy(
        "qr",
        "qr",
        lambda c: (
            f'jax.scipy.linalg.qr(a, mode="{"full" if c.attrs.full_matrices else "economic"}")'
        ),
        _PIVOTING,
    ),
    bind_lax("qr", "qr", "jax.lax.linalg.qr(a, full_matrices={full_matrices})", _PIVOTING),
    bind_numpy("svd", "svd", "jnp.linalg.svd(a, {full_matrices}, hermitian={hermitian})", _SUBSET),
    bind_scipy("svd", "svd", "jax.scipy.linalg.svd(a, {full_matrices})", NOT_HERMITIAN),
    bind_lax(
        "svd",
        "svd",
        "jax.lax.linalg.svd(a, full_matrices={full_matrices})",
        form(
            "qr-iteration",
            "jax.lax.linalg.svd(a, full_matrices={full_matrices}, "
            "algorithm=jax.lax.linalg.SvdAlgorithm.QR)",
        ),
        NOT_HERMITIAN,
        _SUBSET,
    ),
    bind_numpy("svdvals", "svdvals", "jnp.linalg.svdvals(a)", NOT_HERMITIAN),
    bind_numpy("svdvals", "svd", "jnp.linalg.svd(a, compute_uv=False, hermitian={hermitian})"),
    bind_scipy("svdvals", "svd", "jax.scipy.linalg.svd(a, compute_uv=False)", NOT_HERMITIAN),
    bind_lax("svdvals", "svd", "jax.lax.linalg.svd(a, compute_uv=False)", NOT_HERMITIAN),
    bind_numpy("eigh", "eigh", *_uplo("eigh")),
    bind_scipy(
        "eigh",
        "eigh",
        lambda c: f"jax.scipy.linalg.eigh(a, lower={not c.attrs.upper})",
        waive("JAX documents it as not implemented", "b", "eigvals", "type"),
    ),
    bind_lax(
        "eigh",
        "eigh",
        form("plain", "jax.lax.linalg.eigh(a)[::-1]", READS_BOTH_TRIANGLES, TAKES_INTEGERS),
        form(
            "one-triangle",
            lambda c: (
                f"jax.lax.linalg.eigh(a, lower={not c.attrs.upper}, symmetrize_input=False)[::-1]"
            ),
        ),
        _SUBSET,
        waive("it chooses among an accelerator's algorithms", "implementation"),
        waive("the op's eigenvalues are in order", "sort_eigenvalues"),
    ),
    bind_numpy("eigvalsh", "eigvalsh", *_uplo("eigvalsh")),
    bind_scipy(
        "eigvalsh",
        "eigh",
        lambda c: f"jax.scipy.linalg.eigh(a, lower={not c.attrs.upper}, eigvals_only=True)",
    ),
]
