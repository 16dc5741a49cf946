"""The `foldwise` command: a thin shell that reads files, calls the library and prints."""
