"""How well a method predicts: folds, cross-validation, comparison, bias and variance."""
