"""Our kernels on NumPy arrays, through the C interface."""
