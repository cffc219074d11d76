"""The sides that run in environments of their own, and so import nothing of the engine."""
