"""The searches through subsets of the predictors."""
