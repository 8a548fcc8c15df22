"""The algorithms. They see numbers only, and return one row of coefficients for each model."""
