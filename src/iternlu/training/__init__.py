"""From a data set to a model folder."""

import os

# Huge pages spare PyTorch most of its page faults. It reads this when it first allocates.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
