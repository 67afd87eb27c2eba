"""Filling the sliders' tracks in idle time, and sending them to the browser."""
