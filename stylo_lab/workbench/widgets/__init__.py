"""A Section computes one result on the Flow, from its controls. A View shows it, and follows it."""
