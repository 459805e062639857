"""A corpus becomes counts: tokens, counting, sampling, joining, balancing and selection."""
