"""`Workspace`: adding, listing, changing and deleting one owner's saved work."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sample_corpora
from engine.errors import Error
from engine.evaluation.test_sets import TWINS
from engine.formats.loading import load
from engine.formats.saving import export_bytes
from engine.model import RULES, Model
from engine.runtime.fingerprints import fingerprint
from engine.runtime.limits import show_size
from engine.text.options import ReadingOptions
from engine.workspace import disk, history, items, names
from engine.workspace.items import Added, Item, Kind, Problem


class Workspace:
    """Any number of threads and processes may use one folder. It is created by the first save."""

    def __init__(self, folder: str | os.PathLike[str], quota_bytes: int | None = None) -> None:
        self.folder = Path(folder)
        self.quota_bytes = quota_bytes
        self._items = self.folder / "items"
        disk.sweep(self.folder)

    def add_corpus(
        self,
        files: Iterable[tuple[str, bytes]],
        name: str | None = None,
        reading: ReadingOptions | None = None,
    ) -> Added:
        """Keep uploaded `files`, each a name and its content, as one corpus."""
        contents: dict[str, bytes] = {}
        taken: set[str] = set()
        # Sorting makes the corpus the same whichever file the browser sent first.
        for (stem, suffix), content in sorted({(names.stem_and_suffix(n), c) for n, c in files}):
            file_name = names.distinct(stem, taken, suffix)
            taken.add(file_name.casefold())
            contents[file_name] = content
        if not contents:
            raise Error("There are no files to keep. Upload at least one.")
        first, *others = contents
        name = name or (f"{first} and {len(others):,} more" if others else first)
        stored = _stored(reading or ReadingOptions())
        return self._add("corpus", name, contents, **stored, cache_owners=[])

    def add_text(
        self, text: str, name: str = "Pasted text", reading: ReadingOptions | None = None
    ) -> Added:
        if not text.strip():
            raise Error("There is no text to keep. Paste some first.")
        file = f"{names.safe_stem(name).lstrip('.')}.txt", text.encode(errors="replace")
        return self.add_corpus([file], name, reading)

    def add_test_set(self, file_name: str, content: bytes) -> Added:
        """The item's name is always its file's stem, which is the key of its scores."""
        stem, suffix = names.stem_and_suffix(file_name)
        return self._add("test_set", stem, {stem + suffix: content})

    def add_run(self, model: Model, name: str) -> Added:
        """Keep a trained model or imported vectors."""
        return self._add("run", name, {"run.embedlab": export_bytes(model, "embedlab")})

    def items(self, kind: Kind) -> list[Item]:
        """The items that can be opened, oldest first."""
        found = (item for item in self._scan() if isinstance(item, Item) and item.kind == kind)
        return sorted(found, key=lambda item: (item.created, item.id))

    def problems(self) -> list[Problem]:
        """What is damaged, or comes from a newer release."""
        problems = [found for found in self._scan() if isinstance(found, Problem)]
        try:
            history.read(self.folder)
        except Error as error:
            problems.append(Problem(id=None, message=str(error)))
        return problems

    def get(self, item_id: str, kind: Kind | None = None) -> Item | None:
        """`None` if there is no such item (of that `kind`); an error if it cannot be opened."""
        if not items.is_id(item_id):
            return None
        folder = self._items / item_id
        try:
            item = items.read_item(folder)
        except Error:
            if not folder.is_dir():
                return None
            # A writer may have been renaming its file; real damage fails a second time too.
            item = items.read_item(folder)
        return item if kind in (None, item.kind) else None

    def load_run(self, item_id: str) -> Model:
        item = self._existing(item_id, "run")
        try:
            return load(item.path)
        except Error as error:
            raise Error(f"“{item.name}” cannot be opened. {error}") from error

    def content(self, item_id: str) -> bytes:
        """The file of a run or a test set."""
        item = self._existing(item_id)
        try:
            return item.path.read_bytes()
        except OSError as error:
            raise Error(f"“{item.name}” cannot be opened. It may have been deleted.") from error

    def rename(self, item_id: str, name: str) -> Item:
        with disk.changing(self.folder, "The new name"):
            item = self._existing(item_id)
            name = self._free_name(item.kind, name, apart_from=item.id)
            if item.kind != "test_set":
                return self._update(item, name=name)
            # The file is copied, so that the record names a whole one at every moment.
            renamed = item.path.with_name(name + names.stem_and_suffix(item.path.name)[1])
            if renamed.exists() and renamed.samefile(item.path):
                item.path.rename(renamed)
                return self._update(item, name=name, files={renamed.name: item.size})
            disk.replace_file(renamed, item.path.read_bytes())
            updated = self._update(item, name=name, files={renamed.name: item.size})
            item.path.unlink()
            return updated

    def set_reading(self, item_id: str, reading: ReadingOptions) -> Item:
        with disk.changing(self.folder, "The change of reading options"):
            item = self._existing(item_id, "corpus")
            return self._update(item, **_stored(reading))

    def record_cache_owner(self, item_id: str, owner: str) -> Item:
        """Note that results from this corpus are cached under `owner`. Repeating it is cheap."""
        if owner in (item := self._existing(item_id, "corpus")).cache_owners:
            return item
        with disk.changing(self.folder, f"The record of “{item.name}”"):
            item = self._existing(item_id, "corpus")
            return self._update(item, cache_owners=sorted({*item.cache_owners, owner}))

    def delete(self, item_id: str) -> tuple[str, ...]:
        """Remove an item, even a damaged one, and return the cache owners that it recorded."""
        if not items.is_id(item_id) or not (folder := self._items / item_id).is_dir():
            return ()
        with disk.changing(self.folder, "The deletion"):
            owners = items.salvaged(folder, "cache_owners")
            if folder.is_dir():
                disk.remove_folder(folder)
        return tuple(map(str, owners)) if isinstance(owners, list) else ()

    def bytes_used(self) -> int:
        """What counts towards the quota: every item, with its record."""
        return sum(map(disk.bytes_in, self._item_folders()))

    def bytes_of(self, item_id: str) -> int:
        """What deleting an item frees, even a damaged one."""
        return disk.bytes_in(self._items / item_id) if items.is_id(item_id) else 0

    def read_history(self) -> list[Any]:
        """Oldest first. A history that cannot be read is empty here, and among the `problems`."""
        try:
            return history.read(self.folder)
        except Error:
            return []

    def write_history(self, entries: Sequence[Any]) -> None:
        """Replace the history. Past its bounds, the first entries are dropped."""
        history.write(self.folder, entries)

    def _add(self, kind: Kind, name: str, files: dict[str, bytes], **fields: Any) -> Added:
        # A suffix decides how a file is read, so it is part of the content.
        digest = fingerprint(
            [
                (names.stem_and_suffix(file_name)[1].lower(), hashlib.sha256(content).hexdigest())
                for file_name, content in files.items()
            ]
        )
        with disk.changing(self.folder, f"“{names.display_name(name)}”"):
            if same := next((item for item in self.items(kind) if item.digest == digest), None):
                return Added(same, is_new=False)
            name = self._free_name(kind, name)
            if kind == "test_set":
                files = {name + names.stem_and_suffix(n)[1]: c for n, c in files.items()}
            record = {
                "version": 1,
                "kind": kind,
                "name": name,
                "created": datetime.now(UTC).isoformat(),
                "digest": digest,
                "files": {file_name: len(content) for file_name, content in files.items()},
                **fields,
            }
            contents = {f"{items.FILES}/{n}": content for n, content in files.items()}
            contents[items.RECORD] = disk.json_bytes(record)
            self._check_room(name, sum(map(len, contents.values())))
            folder = self._items / secrets.token_hex(16)
            disk.create_folder(folder, contents)
            return Added(items.read_item(folder), is_new=True)

    def _check_room(self, name: str, needed: int) -> None:
        if self.quota_bytes is not None and (used := self.bytes_used()) + needed > self.quota_bytes:
            remedy = "Delete something first" if needed <= self.quota_bytes else "Keep less of it"
            raise Error(
                f"“{name}” needs {show_size(needed)}, but saved work is limited to "
                f"{show_size(self.quota_bytes)}, with {show_size(used)} in use. {remedy}."
            )

    def _free_name(self, kind: Kind, name: str, apart_from: str | None = None) -> str:
        name = names.display_name(name)
        taken = {item.name.casefold() for item in self.items(kind) if item.id != apart_from}
        if kind == "test_set":
            # Two test sets cannot be scored together if they, or their scores, share a name.
            for key, sample in sample_corpora.TEST_SETS.items():
                taken |= {key, sample.title.casefold()}
            taken.add(TWINS.name)
            taken |= {
                clash
                for other in taken
                for rule in RULES
                for clash in (f"{other}_{rule}", other.removesuffix(f"_{rule}"))
            }
            return names.distinct(names.safe_stem(name), taken)
        return names.distinct(name, taken)

    def _existing(self, item_id: str, kind: Kind | None = None) -> Item:
        if item := self.get(item_id, kind):
            return item
        raise Error("That item is not among your saved work. It may have been deleted.")

    def _update(self, item: Item, **fields: Any) -> Item:
        path = self._items / item.id / items.RECORD
        record = disk.read_document(path, items.VERSION, item.name)
        disk.replace_file(path, disk.json_bytes(record | fields))
        return items.read_item(path.parent)

    def _item_folders(self) -> list[Path]:
        return sorted(path for path in self._items.glob("*") if items.is_id(path.name))

    def _scan(self) -> list[Item | Problem]:
        found: list[Item | Problem] = []
        for folder in self._item_folders():
            try:
                if item := self.get(folder.name):
                    found.append(item)
            except Error as error:
                found.append(Problem(id=folder.name, message=str(error)))
        return found


def _stored(reading: ReadingOptions) -> dict[str, Any]:
    return {"version": reading.version, "reading": reading.stored()}
