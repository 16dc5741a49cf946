"""Looking in the data and the folds for what makes a score too good."""
