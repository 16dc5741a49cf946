"""How well two ways of grouping the same rows agree, whatever the groups are called."""
