"""What a command found, as tables, JSON, a picture or a page."""
