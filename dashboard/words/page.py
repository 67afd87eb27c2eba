"""The page."""


def show() -> None:
    pass
