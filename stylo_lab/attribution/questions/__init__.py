"""The questions that a user can put, each with its result."""
