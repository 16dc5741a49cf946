"""Metrics of a model's scores: curves, areas, thresholds, calibration and losses."""
