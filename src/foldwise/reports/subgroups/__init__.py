"""A metric within each subgroup of the rows, and which subgroups do worse than the rest."""
