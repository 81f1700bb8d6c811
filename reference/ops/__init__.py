"""The ops, by family. Importing a family registers its ops."""

from . import bands, contractions, diagonals, einsum, fills, squeezes, triangles, tridiagonal

__all__ = [
    "bands",
    "contractions",
    "diagonals",
    "einsum",
    "fills",
    "squeezes",
    "triangles",
    "tridiagonal",
]
