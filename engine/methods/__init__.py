"""One module for each method: its equations, then a plain NumPy version.

Training runs the versions in `fast`, which are tested against these. The table of methods is in
`engine.settings.methods`, since a `Settings` cannot be checked without it.
"""
