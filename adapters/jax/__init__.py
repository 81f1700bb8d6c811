"""JAX: its bindings, the programs made from them, and the runtime inside a worker."""
