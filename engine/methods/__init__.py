"""The algorithms, each with its hot loops in a kernel module beside it. Internal."""
