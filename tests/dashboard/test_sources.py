import pytest

from dashboard.state.sources import sample_behind
from engine.model import Origin


@pytest.mark.parametrize(
    ("name", "source"), [("WordNet", "wordnet"), ("wordnet", "wordnet"), ("wordnet.txt", None)]
)
def test_a_run_s_sample_is_known_whether_a_page_or_a_program_trained_it(name, source):
    assert sample_behind(Origin(name=name, fingerprint="", tokens=1), None) == source
