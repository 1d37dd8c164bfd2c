"""Neural networks: shared blocks, and the systems built from them."""
