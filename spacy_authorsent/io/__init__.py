"""Tables and corpus formats in, rows out."""
