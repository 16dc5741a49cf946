"""From a file, as people save it, to checked columns. The only code that needs polars."""
