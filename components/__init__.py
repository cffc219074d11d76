"""The built-in components: plain data, a file per topic."""
