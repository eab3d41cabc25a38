"""A job's vectors in Redis, so that any worker can go on where another left off."""

from collections.abc import Sequence

from ideastack_jobs.input_log import digest
from ideastack_jobs.leases import Lease
from ideastack_models.encoders import Encoder

_AT_ONCE = 2000  # Vectors in one command: 3 MB, which holds Redis for a few milliseconds.


class SharedVectors:
    def __init__(self, lease: Lease, encoder: Encoder) -> None:
        self._lease = lease
        self._encoder = encoder

    def keep(self, texts: Sequence[str]) -> None:
        """See that Redis has a vector for each of these texts."""
        missing = [text for text, row in zip(texts, self.fetch(texts), strict=True) if not row]
        for start in range(0, len(missing), _AT_ONCE):
            part = missing[start : start + _AT_ONCE]
            self._lease.keep(dict(zip(map(self._field, part), self._encoder.stored(part), strict=True)))

    def fetch(self, texts: Sequence[str]) -> list[bytes | None]:
        fields = list(map(self._field, texts))
        return [
            row for at in range(0, len(fields), _AT_ONCE) for row in self._lease.vectors(fields[at : at + _AT_ONCE])
        ]

    def _field(self, text: str) -> str:
        return digest(f"{self._encoder.backend.fingerprint} {text}")
