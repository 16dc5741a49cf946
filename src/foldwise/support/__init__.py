"""Small tools that know nothing of models: arrays, records, option checks and text tables."""
