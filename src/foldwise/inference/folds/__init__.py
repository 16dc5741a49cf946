"""What is particular to cross-validation, whose folds share their training rows."""
