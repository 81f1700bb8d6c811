"""Conformance tests for tensor frameworks. Workers load this file, so it imports nothing."""
