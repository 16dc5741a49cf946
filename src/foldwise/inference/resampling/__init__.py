"""The one resampler, for metrics that have no influence and for the textbook bootstrap."""
