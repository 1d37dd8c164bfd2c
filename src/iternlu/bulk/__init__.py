"""A stream of lines in, and a line of JSON for each out, on many cores or machines."""
