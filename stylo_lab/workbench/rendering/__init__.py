"""A result as markup, as code, as a methods paragraph and as a report."""
