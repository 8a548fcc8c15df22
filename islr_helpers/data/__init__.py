"""The textbook's data sets, and simulated problems."""
