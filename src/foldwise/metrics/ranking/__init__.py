"""Metrics of ranked items, in which one row is one query."""
