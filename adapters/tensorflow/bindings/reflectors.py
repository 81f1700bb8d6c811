"""TensorFlow has no api for products of Householder reflectors."""

from ...binding import Binding

GAPS = {"householder_product": "TensorFlow's QR gives no reflectors, and no api takes them"}

BINDINGS: list[Binding] = []
