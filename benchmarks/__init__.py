"""Our speed beside other systems', as ratios taken in one run. See docs/results/performance.md."""
