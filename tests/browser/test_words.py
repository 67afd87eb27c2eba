"""A walk through the Words page, checking what it shows against the engine."""

from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pytest

import engine
from engine.analysis.axes import place, read_axis
from engine.analysis.stability import retrain, survival
from engine.model import Model
from engine.runtime.threads import Workers
from engine.text.options import ReadingOptions
from tests.browser.driving import (
    choose,
    click,
    click_point,
    panel,
    settle,
    table_rows,
    traces,
    type_into,
    visit,
)

METHODS = dict(zip("ABCD", ("ppmi", "svd", "sgns", "glove"), strict=True))
PARTS = (
    "Neighbours",
    "Why close",
    "Trust",
    "Analogies",
    "Axes",
    "Lexicons",
    "Errors",
)
MARKUP = ("<b>x</b>", "![](x.png)", "<img/src=x.png>", "$a$", "=1+1", "**кот**")


@pytest.fixture(scope="module")
def models(toyland):
    return {
        letter: engine.train(toyland, engine.Settings(method=method, subsample=0, dim=32))
        for letter, method in METHODS.items()
    }


def open_words(page, server, panels, word=None, **choices):
    parameters = dict(zip("abcd", panels, strict=False)) | ({"word": word} if word else {})
    parameters |= {f"x.words.{name}": value for name, value in choices.items()}
    visit(page, f"{server.url}/words?{urlencode(parameters | {'v': 1})}")


def toyland_panels(letters):
    return [f"toyland~method-{METHODS[letter]}~subsample-0~dim-32" for letter in letters]


def in_link(page, name):
    return parse_qs(urlsplit(page.url).query).get(name, [None])[0]


def click_row(page, table, row):
    page.locator(f".st-key-table-{table} tbody tr").nth(row).click()
    settle(page)


def column(rows, name, kind=str):
    return [kind(row[name]) for row in rows]


def figures(page, letter):
    return panel(page, letter).locator(".lab-scores b").all_inner_texts()


def test_every_part_shows_the_engines_numbers_for_all_four_methods(page, server, models):
    open_words(page, server, toyland_panels("ABCD"))
    nearest = {letter: dict(model.neighbors("king")) for letter, model in models.items()}
    for letter, model in models.items():
        rows = table_rows(page, f"neighbours-{letter}")
        assert column(rows, "Neighbour") == list(nearest[letter])
        assert column(rows, "Cosine", float) == pytest.approx(list(nearest[letter].values()))
        assert column(rows, "Seen", int) == [model.counts[word] for word in nearest[letter]]
        word, cosine = model.neighbors("king")[0]
        on_screen = page.locator(f".st-key-table-neighbours-{letter} td").all_inner_texts()
        assert on_screen[:3] == [word, f"{cosine:.3f}", f"{model.counts[word]:,}"]
        assert column(rows, "Also in") == [
            " ".join(o for o in models if o != letter and word in nearest[o]) or "only here"
            for word in nearest[letter]
        ]

    click(page, "Why close")
    other = page.get_by_role("combobox", name="and a neighbour").input_value()
    for letter, model in models.items():
        assert figures(page, letter)[0] == f"{model.similarity('king', other):.3f}"
    rows = table_rows(page, "contexts-C")
    assert sum(column(rows, "Adds", float)) == pytest.approx(models["A"].similarity("king", other))
    click_row(page, "contexts-C", 2)
    assert set(panel(page, "C").locator("mark.context").all_inner_texts()) == {rows[2]["Context"]}
    assert set(panel(page, "C").locator("mark.word").all_inner_texts()) == {"king", other}
    assert "toyland, document " in panel(page, "C").inner_text()

    click(page, "Analogies")
    for letter, model in models.items():
        ranks = [
            [word for word, _ in model.analogy("king", "queen", "actor", 999, rule)].index(
                "actress"
            )
            for rule in ("add", "mul")
        ]
        [(best, _)] = model.analogy("king", "queen", "actor", 1)
        assert figures(page, letter) == [best, *(f"rank {rank + 1}" for rank in ranks)]
    sections = {row["Section"]: row for row in table_rows(page, "sections")}
    for letter, model in models.items():
        score = engine.evaluate(model, ["toyland_analogies"])["toyland_analogies_add"]
        shown = float(sections["animals"][letter])
        assert shown == pytest.approx(100 * score.sections["animals"].value)

    click(page, "Axes")
    rows = table_rows(page, "axes-D")
    placed = place(models["D"], column(rows, "Word"), [read_axis("king queen, actor actress")])
    assert column(rows, "king queen, actor actress", float) == pytest.approx(placed.positions[:, 0])
    assert traces(page, "axes-D")[0]["x"] == pytest.approx(placed.positions[:, 0], abs=1e-4)
    scales = page.locator(".js-plotly-plot").evaluate_all(
        "plots => plots.map(plot => [plot.layout.xaxis.range, plot.layout.yaxis.range])"
    )
    assert scales == scales[:1] * 4

    click(page, "Lexicons")
    poles = "queen nun witch", "king monk wizard"
    type_into(page, "Positive pole", f"female: {poles[0]} zebra")
    type_into(page, "Negative pole", poles[1])
    lexicons = {letter: engine.lexicon(models[letter], *poles) for letter in "BD"}
    rows = table_rows(page, "lexicon-B")
    assert column(rows, "word") == lexicons["B"].word.tolist()
    assert column(rows, "low", float) == pytest.approx(lexicons["B"].low.tolist())
    said, king = panel(page, "B").inner_text(), lexicons["B"].set_index("word").polarity["king"]
    assert "Towards “female”" in said and "“zebra” is absent" in said
    assert f"“king” is at {king:.2f}" in said
    click(page, "B against D")
    both = lexicons["B"].merge(lexicons["D"], on="word")
    both = both[~both.word.isin(" ".join(poles).split())].filter(like="polarity").rank().corr()
    assert f"a correlation of {both.iloc[0, 1]:.2f}" in page.inner_text("body")

    click(page, "Errors")
    for letter, model in models.items():
        score = engine.evaluate(model, ["toyland_pairs"])["toyland_pairs"]
        assert figures(page, letter)[0] == score.show()
    worst = table_rows(page, "worst-pairs-A")[0]
    pair = worst["Worst pairs"].split(" – ")
    assert float(worst["Cosine"]) == pytest.approx(models["A"].similarity(*pair), abs=1e-6)
    click_row(page, "worst-pairs-A", 0)
    assert [in_link(page, name) for name in ("word", "x.words.other")] == pair
    assert figures(page, "A")[0] == f"{float(worst['Cosine']):.3f}"


def test_going_from_word_to_word_and_asking_questions(page, server, models):
    model = models["B"]
    open_words(page, server, toyland_panels("B"), "kitten-like", runs="5")
    assert "is split by the reader into “kitten” + “like”." in panel(page, "A").inner_text()
    click_row(page, "spellings-A", 0)
    assert in_link(page, "word") == "kitten"
    page.locator(".st-key-table-neighbours-A tbody tr").first.focus()
    page.keyboard.press("ArrowDown")
    settle(page)
    assert in_link(page, "word") == "kitten"
    page.keyboard.press("Enter")
    settle(page)
    assert in_link(page, "word") == model.neighbors("kitten")[1][0]
    by_spelling = sorted(word for word, _ in model.neighbors(in_link(page, "word")))
    page.get_by_role("button", name="Neighbour", exact=True).click()
    click_row(page, "neighbours-A", 0)
    assert in_link(page, "word") == by_spelling[0]
    labels = traces(page, "neighbour-map-A")[2]["text"]
    click_point(page, "neighbour-map-A", -1, len(labels) - 1)
    assert in_link(page, "word") == labels[-1]

    click(page, "Analogies")
    click(page, "Another example")
    assert (in_link(page, "x.words.a"), in_link(page, "x.words.expected")) == ("dog", "kitten")
    type_into(page, "as", "horse")  # The example's answer goes with it, but one's own stays.
    assert figures(page, "A") == [model.analogy("dog", "puppy", "horse", 1)[0][0]]
    type_into(page, "is to (optional)", "cat")
    type_into(page, "as", "cat")
    assert figures(page, "A")[1:] == ["barred", "barred"]
    click(page, "Allow the input words")
    scores = model.analogy_scores([model.row(each) for each in ("dog", "puppy", "cat")], "add")
    assert figures(page, "A")[1] == f"rank {np.sum(scores >= scores[model.row('cat')])}"
    assert panel(page, "A").locator(".annotation-arrow-g").count() == 2

    # One set of retrainings serves any word, and is not cached.
    click(page, "Trust")
    assert figures(page, "A") == ["? of 10", "0"]
    cached = set(server.home.rglob("*.npz"))
    page.get_by_role("button", name="Retrain 5 times").click()
    settle(page)
    replicas = list(retrain(model, 5, Workers()))
    for word in "king", "soup":
        type_into(page, "Word", word)
        expected = survival(model, word, 10, replicas)
        assert column(table_rows(page, "survival-A"), "Survived", int) == [
            neighbor.times for neighbor in expected.neighbors
        ]
    assert cached and set(server.home.rglob("*.npz")) == cached


def test_on_a_phone_an_out_of_date_model_is_marked_wherever_it_shows(page, server):
    def opacity(chart):
        return page.locator(f"[class*='st-key-chart-{chart}-']").evaluate(
            """box => {
              let opacity = 1
              for (; box; box = box.parentElement) opacity *= getComputedStyle(box).opacity
              return opacity
            }"""
        )

    page.set_viewport_size({"width": 390, "height": 800})
    sets = {"analogy_set": "toyland_analogies", "similarity_set": "toyland_pairs"}
    open_words(page, server, ["toyland", "toyland~min_count-100"], part="analogies", **sets)
    chart = page.locator("[class*='st-key-chart-sections-']")
    icons, legend = (chart.locator(part).bounding_box() for part in (".modebar", ".legend"))
    assert icons["y"] + icons["height"] <= legend["y"]
    chart.locator(".modebar-btn").first.click(trial=True)
    assert opacity("sections") == 1

    choose(page, "Corpus", "Blackboard")  # Too small for B, which keeps its model of Toyland.
    assert "Out of date" in panel(page, "B").inner_text()
    assert "Out of date" not in panel(page, "A").inner_text()
    assert opacity("sections") < 0.5
    click(page, "Errors")
    assert opacity("ratings-B") < 0.5


def test_a_link_with_nonsense_says_what_is_wrong(page, server):
    panels = ["blackboard~min_count-1~subsample-0~dim-4", "blackboard~min_count-3~subsample-0"]
    open_words(page, server, panels, "milk", part="?", count="-1", across="cat")
    assert "Nearest to “milk”, which is seen twice." in panel(page, "A").inner_text()
    assert "“milk” is too rare (seen 2 times)." in panel(page, "B").inner_text()
    click(page, "Axes")
    assert "“cat” is not a pair." in page.get_by_role("alert").inner_text()
    click(page, "Neighbours")
    type_into(page, "Word", "zebra")
    click(page, "Show an example")
    assert "Nearest to “cat”" in panel(page, "B").inner_text()


def test_imported_vectors_and_words_that_look_like_markup(page, server, workspace):
    random = np.random.default_rng(0)
    text = "\n".join(" ".join(random.choice(MARKUP, 3)) for _ in range(12))
    upload = workspace.add_corpus(
        [("![](x.png).txt", text.encode())], reading=ReadingOptions(tokenizer="spaces")
    ).item
    imported = Model(words=list(MARKUP), vectors=random.standard_normal((6, 4), np.float32))
    run = workspace.add_run(imported, "![](x.png)").item
    workspace.add_test_set("own.txt", f"{MARKUP[0]}\t{MARKUP[1]}\t3\n$a$\t{MARKUP[2]}\t1".encode())
    fetched = []
    page.on("request", lambda request: fetched.append(urlsplit(request.url).path))

    panels = [f"upload.{upload.id}~min_count-1~subsample-0~dim-4", f"run.{run.id}"]
    open_words(page, server, panels, MARKUP[0], other=MARKUP[1], similarity_set="own")
    rows = table_rows(page, "neighbours-B")
    assert "'=1+1" in column(rows, "Neighbour")
    assert column(rows, "Cosine", float) == pytest.approx(
        [cosine for _, cosine in imported.neighbors(MARKUP[0])]
    )
    said = {}
    for part in PARTS:
        click(page, part)
        said[part] = page.get_by_test_id("stMain").inner_text()
        assert "Something went wrong" not in said[part]
        assert page.get_by_test_id("stMain").locator("img, .katex").count() == 0
        assert page.locator("b, strong, tspan").get_by_text("x", exact=True).count() == 0
    choose(page, "Test set", "MEN")
    assert "No pair of MEN" in panel(page, "B").inner_text()
    assert not any("x.png" in path for path in fetched)
    assert "Nearest to “<b>x</b>”. These vectors came without frequencies." in said["Neighbours"]
    assert "“![](x.png)” has" in said["Why close"]
    assert "without their text" in said["Why close"]
    assert "cannot be retrained" in said["Trust"]
    assert "<b>x</b> – ![](x.png)" in said["Errors"]
    assert all(word in said["Axes"] for word in MARKUP)
