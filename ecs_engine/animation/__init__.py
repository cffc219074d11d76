"""Clips, markers, gestures and particles, for the systems that play, read or draw them."""
