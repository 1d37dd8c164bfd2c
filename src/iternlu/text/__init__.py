"""Words, tags and subword pieces: the one text path for training and parsing."""
