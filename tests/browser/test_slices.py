import random

from playwright.sync_api import expect

import engine
from tests.browser.driving import (
    choose,
    click,
    go_to,
    named_download,
    panel,
    table_rows,
    type_into,
    upload,
    visit,
)

MENUS = {
    "Süd": ("wir ihr", "essen kochen", "weiße_Wurst Brezel Knödel", "heute gern"),
    "Nord": ("wir ihr", "essen fangen", "Hering Aal Krabben", "heute oft"),
}


def test_from_a_table_to_the_vectors_of_one_slice(page, server, workspace, tmp_path):
    choice = random.Random(0).choice
    rows = [
        f"{n % 28 + 1}.3.{1990 + n % 10};{region};{' '.join(choice(s.split()) for s in slots)}"
        for n in range(60)
        for region, slots in MENUS.items()
    ]
    table = "\n".join(["Tag;Gegend;Satz", *rows]).replace("_", " ")
    visit(page, f"{server.url}/data?a=blackboard&b=blackboard&v=1")
    upload(page, ("essen.csv", table.encode()))
    click(page, "Phrases", page.get_by_role("tablist"))
    click(page, "My list")
    type_into(page, "Phrases, one a line", "weiße Wurst")
    expect(page.get_by_text("1 phrase in the text")).to_be_visible()
    click(page, "Fields", page.get_by_role("tablist"))
    click(page, "Gegend")
    values = [(row["Value"], row["Tokens"]) for row in table_rows(page, "values")]
    assert values == [("Nord", "240"), ("Süd", "240")]
    click(page, "Süd")
    click(page, "Train on this")

    click(page, "Slice")
    click(page, "Only B")
    choose(page, "Tag to", "1990-03-11")
    expect(page.get_by_text("of 120 texts")).to_have_text("3 of 120 texts, 12 tokens")
    page.keyboard.press("Escape")
    expect(panel(page, "B")).to_contain_text("Only Gegend Süd, Tag up to 1990-03-11")
    click(page, "Export", panel(page, "A"))
    name, content = named_download(page, page.locator(".st-key-download-A button:visible"))
    (tmp_path / name).write_bytes(content)
    model = engine.load(tmp_path / name)
    assert "Süd" in name and model.find("weiße Wurst") >= 0 > model.find("Hering")

    (item,) = workspace.items("corpus")
    cached = [server.home / "cache" / owner for owner in item.cache_owners]
    assert any(folder.exists() for folder in cached) and workspace.read_history()
    page.keyboard.press("Escape")
    go_to(page, "Data")
    click(page, "Delete")
    click(page, "Delete for good")
    assert not any(folder.exists() for folder in cached)
    assert not any(item.id in entry["panel"] for entry in workspace.read_history())
