"""Truth and predictions with all that is known of their rows, and what follows from those."""
