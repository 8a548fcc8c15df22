"""What every layer may use: argument checks, printing and progress."""
