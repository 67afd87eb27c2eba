"""Maps, comparisons and explanations of trained models. Internal."""
