"""Pieces that every page is drawn with."""
