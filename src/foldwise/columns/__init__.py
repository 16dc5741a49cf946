"""Outside data to checked arrays. Everything is parsed here, once, and trusted afterwards."""
