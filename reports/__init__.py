"""The record of a run, and pure functions that present it."""
