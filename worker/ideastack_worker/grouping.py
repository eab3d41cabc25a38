"""The steps that need a model: encode a chunk, and bring a job's result up to date."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Result
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.input_log import replay
from ideastack_jobs.leases import Lease
from ideastack_jobs.record import Record
from ideastack_jobs.store import Store
from ideastack_models.chat.client import Chat, one_chat
from ideastack_models.corpus import to_encode, to_encode_once
from ideastack_models.encoders import load_encoder
from ideastack_models.late_answers import group_around, measure_cohesion
from ideastack_models.pipeline import group_texts
from ideastack_worker.vectors import SharedVectors


class GroupingStep:
    def __init__(self, lease: Lease, settings: Settings) -> None:
        self._lease = lease
        self._store = Store(settings, lease.scripts)
        self._claimed = lease.record.state
        self._prompt = lease.record.prompt
        self._options = settings.allowed(lease.record.options)
        self._chat = Chat(settings)  # Work that is applied again shares its limits.
        encoder = load_encoder(self._options.model)
        self._vectors = SharedVectors(lease, encoder)
        self._encoder = encoder.with_store(self._vectors.fetch)
        self.stages: dict[str, float] = {}
        self._groupings: dict[object, Result] = {}  # For when the work has to be applied again.

    def encode(self, start: int, end: int) -> None:
        with self._stage("encode"):
            self._keep_vectors(replay(self._lease.entries(start, end))[0])
        self._lease.finish(self.stages)

    def group(self) -> None:
        """Drafts and finals alike. If an edit or a withdrawal is saved first, the work is applied again to that."""
        self._entries = self._lease.entries()
        texts, withdrawn = replay(self._entries, self._claimed.length)
        record = self._lease.record
        while True:
            arrangement = self._arrange(record, texts, withdrawn)
            if self._lease.save(arrangement, self._claimed.length, record.state.revision, self.stages):
                break
            with suppress(IdeastackError):  # If the job is gone, so is the lease, and the next save ends this.
                record = self._store.read_whole(self._lease.job)
            withdrawn |= replay(self._lease.entries(self._claimed.length))[1]
        # After the result is out. A large job's chunks have kept theirs.
        if self._options.traits.live:
            self._keep_vectors(replay(self._entries[self._lease.step.start : self._claimed.length])[0])

    def _arrange(self, record: Record, texts: dict[str, str], withdrawn: set[str]) -> Arrangement:
        final = record.state.final and self._lease.name == "group"
        arrangement = (record.arrangement() if final else None) or Arrangement()
        if not final or record.state.result_epoch != self._claimed.epoch:
            arrangement.regroup(self._afresh(arrangement.hidden_by_host()), self._options)
        if arrangement.notes.of_words:
            return arrangement  # A withdrawal would have cancelled this step.
        arrangement.withdraw(withdrawn)
        items = arrangement.items()
        texts = {id: text for id, text in texts.items() if id not in withdrawn}
        if late := {id: text for id, text in texts.items() if id not in items or items[id].text != text}:
            with self._stage("place"):
                arrangement.add_late(late, self._around(late, texts, arrangement.hidden_by_host()), self._options)
        measure_cohesion(arrangement.result, self._prompt, self._encoder)
        return arrangement

    def _afresh(self, hidden: frozenset[str]) -> Result:
        """The grouping of the items that were on time, or that were there at the last regroup."""
        if ("afresh", hidden) not in self._groupings:
            texts, _ = replay(
                self._entries, self._claimed.basis if self._lease.name == "group" else self._claimed.length
            )
            computing = self._encoder.computing_seconds
            with self._stage("group"), one_chat(self._chat):
                options = self._options if self._lease.name == "group" else self._options.without_chat()
                result = group_texts(_without(texts, hidden), self._prompt, options, self._encoder)
            self.stages["encode"] = 1000 * (self._encoder.computing_seconds - computing)
            self.stages["group"] -= self.stages["encode"]
            self._groupings["afresh", hidden] = result
        return self._groupings["afresh", hidden]

    def _around(self, late: dict[str, str], texts: dict[str, str], hidden: frozenset[str]) -> Result:
        if ("around", hidden) not in self._groupings:
            late, texts = _without(late, hidden), _without(texts, hidden)
            self._groupings["around", hidden] = group_around(late, texts, self._prompt, self._options, self._encoder)
        return self._groupings["around", hidden]

    def _keep_vectors(self, texts: dict[str, str]) -> None:
        once = to_encode_once(self._prompt, self._options) if self._lease.step.start == 0 else []
        self._vectors.keep(to_encode(texts.values(), self._prompt, self._options) + once)

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.stages[name] = 1000 * (time.perf_counter() - start)


def _without(texts: dict[str, str], hidden: frozenset[str]) -> dict[str, str]:
    """What the host has hidden must shape no name and no picture."""
    return {id: text for id, text in texts.items() if id not in hidden} if hidden else texts
