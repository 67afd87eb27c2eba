"""Which words change between the slices of a corpus, beyond chance.

`study.py` runs the steps: `slices` cuts the corpus, `alignment` measures each word's movement,
`deals` does the same for texts dealt at random, and `chance` judges the one against the other.
`path`, `similarity` and `usage` then look at one word.
"""
