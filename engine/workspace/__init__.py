"""One owner's uploads, saved runs and history, in a folder. Internal."""

from engine.workspace.items import Item, Kind, Problem
from engine.workspace.store import Workspace

__all__ = ["Item", "Kind", "Problem", "Workspace"]
