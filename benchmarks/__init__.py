"""Speed measurements, each run as `python -m benchmarks.<name>`."""
