"""What a notebook shows: plots, explorers and checks. Only this layer uses matplotlib."""
