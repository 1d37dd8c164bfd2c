"""Systems compared over settings, data sets and seeds."""
