import random

from engine.text.chunks import END_OF_DOCUMENT, ChunkTable


def test_chunks_are_numbered_as_a_dictionary_would_while_the_table_grows():
    chance, table, known = random.Random(0), ChunkTable(), {"\n": END_OF_DOCUMENT}
    for size in (0, 1, 10, 3000, 20_000):
        chunks = ["".join(chance.choices("abé猫.", k=chance.randint(1, 6))) for _ in range(size)]
        chunks = [chunk if chance.random() < 0.9 else "\n" for chunk in chunks]
        text = "".join(chunk + chance.choice([" ", "\t", " \r ", "\0"]) for chunk in chunks)
        assert table.numbers(text).tolist() == [known.setdefault(c, len(known)) for c in chunks]
    assert table.count > 5000
    assert table.lines_after(0).split("\n")[:-1] == list(known)[1:]
