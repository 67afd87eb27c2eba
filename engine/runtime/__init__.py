"""What every layer needs from the machine: threads, progress, limits, folders and downloads."""
