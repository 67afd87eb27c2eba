"""Run files, exports and imports. Internal."""
