"""Side-by-side benchmarks. Run `python -m benchmarks`; docs/performance.md gives the method."""
