"""Paths, archives, compression, bytes to text and tables: once, under every reader."""
