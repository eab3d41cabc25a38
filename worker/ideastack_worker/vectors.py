"""A job's vectors and sketches in Redis, so that any worker can go on where another left off."""

from collections.abc import Collection, Sequence
from itertools import batched, islice

import numpy as np

from ideastack_formats.options import Options
from ideastack_jobs.input_log import CHECKSUM, Entry, checksum, digest
from ideastack_jobs.leases import Lease
from ideastack_models.corpus import to_encode, to_encode_once
from ideastack_models.encoders import load_encoder
from ideastack_models.late_answers import SKETCH_BYTES, neighbours, sketch

_AT_ONCE = 1000  # Vectors in one command: 1.5 MB, which holds Redis for a few milliseconds.
_ENTRIES_AT_ONCE = 200
_RECORD = np.dtype([("checksum", f"S{CHECKSUM}"), ("sketch", np.uint8, SKETCH_BYTES)])  # For each text of an entry.


class KeptVectors:
    def __init__(self, lease: Lease, options: Options) -> None:
        self._lease, self._prompt, self._options = lease, lease.record.prompt, options
        self.encoder = load_encoder(options.model).with_store(self._fetch)

    def wanted(self, entries: Sequence[Entry]) -> list[str]:
        """What grouping will ask the encoder for on account of these entries."""
        once = to_encode_once(self._prompt, self._options) if entries and entries[0].place == 0 else []
        return (
            to_encode((text for entry in entries for text in entry.items.values()), self._prompt, self._options) + once
        )

    def keep(self, entries: Sequence[Entry]) -> dict[int, bytes]:
        """See that Redis has their vectors and sketches. Gives the sketches, by the entry's place."""
        records: dict[int, bytes] = {}
        for some in batched(entries, _ENTRIES_AT_ONCE, strict=False):
            *parts, last = list(batched(self.wanted(some), _AT_ONCE, strict=False)) or [()]
            for texts in parts:
                self._lease.keep(self._by_field(texts))
            vectors, sketched = self._by_field(last), self._sketch(some)
            self._lease.keep(vectors, self.encoder.name, sketched)
            records |= {entry.place: record for entry, record in sketched}
        return records

    def near(self, late: Collection[str], length: int) -> dict[str, str]:
        """The items of the log's first `length` entries that are most like these texts."""
        records = self._lease.sketches(self.encoder.name)
        records |= self.keep(self._lease.entries_at([place for place in range(length) if place not in records]))
        kept = [records.get(place, b"") for place in range(length)]
        table = np.frombuffer(b"".join(kept), _RECORD)
        rows = neighbours(sketch(late, self._prompt, self.encoder), table["sketch"])
        places = np.searchsorted(np.cumsum(list(map(len, kept))), np.multiply(rows, _RECORD.itemsize), side="right")
        wanted = set(table["checksum"][rows].tolist())
        entries = self._lease.entries_at(sorted(set(places.tolist())))
        return {id: text for entry in entries for id, text in entry.items.items() if checksum(text) in wanted}

    def _sketch(self, entries: Sequence[Entry]) -> list[tuple[Entry, bytes]]:
        if not self._options.traits.live:  # No late answer can come.
            return []
        texts = [text for entry in entries for text in entry.items.values()]
        sketches = sketch(texts, self._prompt, self.encoder)
        records = (checksum(text) + row.tobytes() for text, row in zip(texts, sketches, strict=True))
        return [(entry, b"".join(islice(records, len(entry.items)))) for entry in entries]

    def _by_field(self, texts: Sequence[str]) -> dict[str, bytes]:
        return dict(zip(map(self._field, texts), self.encoder.stored(texts), strict=True))

    def _fetch(self, texts: Sequence[str]) -> list[bytes | None]:
        parts = batched(map(self._field, texts), _AT_ONCE, strict=False)
        return [row for fields in parts for row in self._lease.vectors(fields)]

    def _field(self, text: str) -> str:
        return digest(f"{self.encoder.backend.fingerprint} {text}")
