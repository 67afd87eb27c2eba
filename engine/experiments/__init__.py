"""Questions, tracks, sweeps and the paper's claims. Internal."""
