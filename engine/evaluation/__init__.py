"""Test sets, scores and their intervals. Internal."""
