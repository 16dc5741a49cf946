"""Evaluations in files: saving, loading, and resuming from a checkpoint."""
