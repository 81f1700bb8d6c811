"""A framework that a user describes with `@backend`."""
