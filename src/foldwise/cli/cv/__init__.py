"""`foldwise cv`: cross-validate models on a file."""
