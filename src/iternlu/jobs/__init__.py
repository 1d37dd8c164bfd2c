"""Independent jobs, run in a process pool or on a Ray cluster."""
