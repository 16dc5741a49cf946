"""Values that are made for reading."""
