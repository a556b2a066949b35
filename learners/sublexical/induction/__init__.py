"""Constraint induction: fit every candidate constraint at once, then keep a few that do as well.

- `classes`, `frames`, `tiers`, `shapes`: the candidates, on the base and on the derivative.
- `evidence`, `sharing`: what each word counts for, and which sublexicons share weights.
- `similarity`, `dense`: the grammar with every candidate in it.
- `mimic`, `search`, `selection`: the short grammar that mimics it.
"""
