"""Systems compared over settings, data sets and seeds. This needs the train extra."""
