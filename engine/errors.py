"""The errors that a user can cause. Each message names the cause and the remedy."""


class Error(Exception):
    """Base of every error that a user can cause."""


class UnknownWordError(Error, KeyError):
    """A word that the model has no vector for."""

    def __str__(self) -> str:
        # KeyError would print the message in quotes.
        return str(self.args[0])
