"""Metrics: each is a small formula on a summary of checked columns."""
