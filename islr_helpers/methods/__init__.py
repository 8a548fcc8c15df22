"""The methods that a user calls. Each carries its own solver, default grid and options."""
