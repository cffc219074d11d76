"""Steering many entities at once, and finding their neighbours."""
