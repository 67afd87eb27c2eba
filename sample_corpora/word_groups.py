"""Themed groups of words for the maps, chosen to be familiar and not by how they plot."""


def _groups(**groups: str) -> dict[str, list[str]]:
    return {name: words.split() for name, words in groups.items()}


EVERYDAY = _groups(
    animals="dog cat horse cow sheep lion rabbit",
    food="bread cheese soup cake butter meat rice",
    places="france germany italy spain china japan egypt",
    music="piano violin guitar drum song melody",
    feelings="anger fear joy love sadness pride",
    travel="car train ship boat bus airplane",
)

POLITICS = _groups(
    military="army navy troops soldiers war weapons",
    money="taxes debt revenue budget banks currency",
    places="france spain mexico china russia japan",
    ideals="freedom liberty justice peace honor faith",
    work="labor wages workers farmers industry trade",
    government="congress senate court constitution laws treaty",
)
