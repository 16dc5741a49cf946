"""`foldwise score`: report on saved predictions."""
