"""Splitters: plain functions from a description of the rows to folds."""
