"""Speed, memory and cost: `python -m benchmarks.speed`."""
