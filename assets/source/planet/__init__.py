"""Tiny Orbit: a small planet, its sky and its gardener."""
