"""The render system, and a drawer for each kind of thing that it shows."""
