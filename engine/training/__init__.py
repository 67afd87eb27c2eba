"""From a corpus and settings to a model: the stages, their cache and their cost."""
