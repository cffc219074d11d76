"""Timers and lifetimes."""
