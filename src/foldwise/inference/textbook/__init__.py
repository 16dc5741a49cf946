"""Methods that you ask for by name, to match a textbook or another library."""
