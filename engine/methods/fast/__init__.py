"""The methods at full speed: compiled kernels, and the plumbing that feeds them."""
