"""What belongs to one browser tab: its panels, its link and the work it waits for."""
