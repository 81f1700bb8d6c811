"""Whether a framework agrees with the reference: generation, judging and shrinking."""
