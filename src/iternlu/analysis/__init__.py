"""Where systems disagree with a reference, and whether the fault is theirs or the data's."""
