"""The evaluator: the literal text and the holes of a value, in order."""
