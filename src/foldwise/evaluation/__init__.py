"""Running trainers over folds, and what can be learned from the held-out predictions."""
