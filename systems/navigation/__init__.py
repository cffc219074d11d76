"""The systems that use the world's navigation mesh."""
