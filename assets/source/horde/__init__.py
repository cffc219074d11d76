"""The art and the level of the horde demo."""
