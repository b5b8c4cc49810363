"""Benchmarks, and the public data that they share with the demo."""
