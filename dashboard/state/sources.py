"""The corpora, saved vectors and test sets that this visitor can use, and the tasks that read them.

A source only ever starts with a sample's name or the id of an item in the visitor's own workspace.
Nothing that a browser sends is opened as a path or an address.
"""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import sample_corpora
from dashboard.server.jobs import Subscriber, Task
from dashboard.server.lab import lab
from dashboard.state.addresses import Address, base_of
from dashboard.state.slots import Area, Place, Slot, need, request, slot_at
from dashboard.state.view import DEFAULT_CORPUS, RUN, UPLOAD, Panel
from dashboard.state.visit import visit
from engine.errors import Error
from engine.evaluation.reading import load_test_sets, read_test_set
from engine.evaluation.scores import with_free_names
from engine.evaluation.test_sets import TWINS, TestSet
from engine.model import Origin
from engine.runtime.downloads import is_downloaded
from engine.runtime.threads import Workers
from engine.text.corpus import Corpus
from engine.text.fields import Field
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.text.phrases import with_phrases
from engine.training.samples import cached_sample
from engine.workspace import Item
from sample_corpora import Download, SampleCorpus
from sample_corpora.word_groups import EVERYDAY

_CORPUS = Place(Area.SOURCES, "corpus")
_BYTES_READ_A_SECOND = 15e6
_LENIENT_READINGS = (
    ReadingOptions(tokenizer="characters"),
    ReadingOptions(tokenizer="characters", column="1"),
    ReadingOptions(tokenizer="spaces", encoding="latin-1"),
)
_NOT_AVAILABLE = (
    "This upload is not available: it is private to the browser that added it, or was deleted. "
    "Choose another corpus, or add the file on the Data page."
)


def corpus_titles(*in_use: str) -> dict[str, str]:
    """Every corpus that can be chosen now, and below each its slices that are `in_use`.

    A sample that needs a download appears once it is in.
    """
    samples = {
        name: sample.title
        for name, sample in sample_corpora.CORPORA.items()
        if _is_at_hand(sample.parts)
    }
    wholes = samples | {UPLOAD + item.id: item.name for item in visit().workspace.items("corpus")}
    return {
        source: Address.of(source).title(title)
        for base, title in wholes.items()
        for source in (base, *in_use)
        if base_of(source) == base
    }


def run_titles() -> dict[str, str]:
    return {RUN + item.id: item.name for item in visit().workspace.items("run")}


def title_of(source: str) -> str:
    try:
        sample = sample_of(source)
        return Address.of(source).title(sample.title if sample else item_of(source).name)
    except Error:
        return "Not available"


def sample_of(source: str) -> SampleCorpus | None:
    return sample_corpora.CORPORA.get(base_of(source))


def sample_behind(origin: Origin, reading: ReadingOptions | None) -> str | None:
    """The source that a saved run was trained on, if that was a sample."""
    reading = reading or ReadingOptions()
    for name, sample in sample_corpora.CORPORA.items():
        address = Address(name, reading.phrases, reading.where)
        if origin.name in map(address.title, (sample.title, name)):  # Python's runs bear the name.
            return address.source
    return None


def may_have_fields(source: str) -> bool:
    """As far as can be told without reading it."""
    sample = sample_of(source)
    return sample.fields is not None if sample else source.startswith(UPLOAD)


def item_of(source: str) -> Item:
    panel = Panel(source)
    item = visit().workspace.get(panel.item_id or "", "run" if panel.is_read_only else "corpus")
    if item is None:
        raise Error(_NOT_AVAILABLE)
    return item


def corpus_slot(source: str, place: Place = _CORPUS) -> Slot[Corpus]:
    """A slot that reads `source`; until it can, the slot of the step before.

    Reading, joining phrases and slicing are a task each, so another slice reads nothing again.
    """
    address = Address.of(source)
    before = address.whole.source if address.where else address.base
    try:
        if source == before:
            return need(place, corpus_task(source))
        step = corpus_slot(before, dataclasses.replace(place, name=f"{place.name} before"))
        if step.result and step.task:
            return need(place, _deriving(address, step.result, step.task))
        slot_at(place).refuse(None)
        return step
    except Error as error:
        slot_at(place).refuse(str(error))
        return slot_at(place)


def fields_slot(source: str, corpus: Corpus, place: Place) -> Slot[tuple[Field, ...]]:
    """Making sense of a million dates takes too long to do on a page."""

    def read(workers: Workers) -> tuple[Field, ...]:
        fields = []
        for done, name in enumerate(corpus.fields):
            workers.progress("Reading the fields", done / len(corpus.fields))
            fields.append(corpus.field(name))
        return tuple(fields)

    owners = tuple(filter(None, [Panel(source).item_id]))
    key = "fields", source, corpus.fingerprint, corpus.options
    return need(place, Task(key, read, owners=owners))


def _deriving(address: Address, corpus: Corpus, reading: Task[Corpus]) -> Task[Corpus]:
    def derive(workers: Workers) -> Corpus:
        if address.where:
            return corpus.sliced(address.where)
        workers.progress("Joining phrases", 0)
        joined = with_phrases(corpus, address.phrases)
        return dataclasses.replace(joined, name=address.title(corpus.name))

    return Task((reading.key, address), derive, owners=reading.owners, lane=reading.lane)


def read_ahead() -> None:
    """Start on what the first page needs, while the browser is still loading it."""
    nobody = Subscriber(person="", tab="", slot="")
    lab().queue.submit(corpus_task(DEFAULT_CORPUS), nobody)
    test_sets = sample_corpora.DEFAULT_TEST_SETS
    lab().queue.submit(Task("test sets", lambda _: [*map(_built_in, test_sets)]), nobody)


def corpus_task(source: str) -> Task[Corpus]:
    if sample := sample_corpora.CORPORA.get(source):
        if not _is_at_hand(sample.parts):
            raise Error(f"{sample.title} is not here yet. Download it on the Data page.")
        return Task(
            ("corpus", source),
            lambda workers: cached_sample(source, lab().cache, workers.progress),
            lane="samples",
        )
    item, workspace, limits = item_of(source), visit().workspace, lab().allowance.reading

    def read(workers: Workers) -> Corpus:
        options = item.reading or ReadingOptions()
        corpus = read_corpus(
            item.path, options, name=item.name, progress=workers.progress, limits=limits
        )
        with suppress(Error):  # A full disk must not keep anyone from reading what is there.
            workspace.record_cache_owner(item.id, corpus.owner)
        return corpus

    return Task(
        ("corpus", source, item.name, item.reading), read, owners=(item.id,), lane=_lane(item)
    )


def never_readable_task(item: Item) -> Task[bool]:
    """For an upload that could not be read: whether no choice of reading options would help."""
    limits = lab().allowance.reading

    def try_others(workers: Workers) -> bool:
        for options in _LENIENT_READINGS:
            with suppress(Error):
                read_corpus(item.path, options, progress=workers.progress, limits=limits)
                return False
        return True

    return Task(("never readable", item.id), try_others, owners=(item.id,), lane=_lane(item))


def test_sets_for(source: str) -> tuple[TestSet, ...]:
    """The visitor's own sets, the sample's or the default ones, and any that were downloaded."""
    names = list(sample_corpora.usual_test_sets(base_of(source)))
    if tuple(names) == sample_corpora.DEFAULT_TEST_SETS:
        listed = sample_corpora.TEST_SETS.items()
        names += [n for n, s in listed if isinstance(s.text, Download) and is_downloaded(s.text)]
    own = [own_test_set(item).result for item in visit().workspace.items("test_set")]
    built_in = [_built_in(name) for name in names]
    return (*with_free_names(filter(None, own), [*built_in, TWINS]), *built_in)


def word_groups() -> Mapping[str, list[str]]:
    """The themed words that suit the current corpus, if it knows them."""
    sample = sample_of(visit().view.corpus)
    return sample.groups if sample else EVERYDAY


def owners_of(source: str) -> tuple[str, ...]:
    """For `Task.owners` of what is scored on `source`: its item, and the visitor's test sets."""
    test_sets = (item.id for item in visit().workspace.items("test_set"))
    return (*filter(None, [Panel(source).item_id]), *test_sets)


def own_test_set(item: Item) -> Slot[TestSet]:
    task = Task(("test set", item.id, item.name), lambda _: read_test_set(item.path), 0, (item.id,))
    slot = request(Place(Area.SOURCES, f"test set {item.id}"), task)
    # Scores are keyed by their test sets, so going on without this one would score twice.
    lab().wait(lambda: not slot.is_working or slot.has_news, 10)
    slot.catch_up()
    return slot


def _lane(item: Item) -> str:
    # Reading needs no start button, as nothing else can be done or estimated without it.
    return "reading" if item.size < _BYTES_READ_A_SECOND else "long reading"


@cache
def _built_in(name: str) -> TestSet:
    return load_test_sets([name])[0]


def _is_at_hand(content: object) -> bool:
    return not isinstance(content, Download) or is_downloaded(content)
