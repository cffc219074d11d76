"""Overtime: an office and the people who fight in it."""
