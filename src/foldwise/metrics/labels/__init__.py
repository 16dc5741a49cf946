"""Metrics of predicted labels, and of sets of labels."""
