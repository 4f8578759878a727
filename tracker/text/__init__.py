"""Words in and out: the command grammar, narration and descriptions."""
