"""From data to rankings and weights."""
