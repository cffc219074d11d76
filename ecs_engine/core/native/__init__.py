"""Machine code: making it with numba and LLVM, keeping it on disk, and calling it from Python."""
