"""From a user's table to numbers, or to a message that names the fault."""
