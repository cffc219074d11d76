"""The build step that turns the kernels into the text of one Cython module."""
