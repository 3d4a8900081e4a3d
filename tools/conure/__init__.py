"""Conure's development tools: the benchmark runner and the random tester."""
