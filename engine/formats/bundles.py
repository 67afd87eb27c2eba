"""Several models in one ZIP, a file each."""

import io
import re
import zipfile
from collections.abc import Mapping

from engine.formats import arrays
from engine.formats.saving import export_bytes
from engine.model import Model

_LONGEST_NAME = 60


def bundle_bytes(models: Mapping[str, Model]) -> bytes:
    """Numbered in order: word2vec text, or for sparse vectors a ZIP of Matrix Market files."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number, (label, model) in enumerate(models.items(), 1):
            format, suffix = ("mtx", "zip") if model.is_sparse else ("word2vec", "vec")
            stem = re.sub(r"\W+", "-", label[:_LONGEST_NAME]).strip("-")
            name = f"{number:0{len(str(len(models)))}}_{stem}.{suffix}"
            with arrays.new_member(archive, name, compress=False) as member:
                member.write(export_bytes(model, format))
    return content.getvalue()
