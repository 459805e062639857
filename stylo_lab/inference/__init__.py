"""Is a difference real? Resampling, permutation tests and simulated corpora."""
