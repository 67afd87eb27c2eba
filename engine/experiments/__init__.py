"""Presets, sweeps and the paper's claims. Internal."""
