"""What the command line asks for: its grammar, and the typed values that it becomes."""
