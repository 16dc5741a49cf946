"""How sure a score is, and whether one model really beats another."""
