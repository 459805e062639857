"""From vectors to scores. A higher score speaks for an author."""
