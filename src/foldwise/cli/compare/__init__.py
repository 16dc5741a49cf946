"""`foldwise compare`: hold one saved run to another."""
