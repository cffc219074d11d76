"""Posing the parts of rigs."""
