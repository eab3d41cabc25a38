"""The steps that need a model: encode a chunk, and bring a job's result up to date."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ideastack_formats.arrangement.excerpt import Excerpt
from ideastack_formats.problems import IdeastackError
from ideastack_formats.results import Result
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.input_log import LOG_END, replay
from ideastack_jobs.leases import Lease
from ideastack_jobs.store import Store
from ideastack_models.chat.client import Chat, one_chat
from ideastack_models.late_answers import measure_cohesion
from ideastack_models.pipeline import group_texts, load_method
from ideastack_worker.vectors import KeptVectors


def encode_together(leases: Sequence[Lease], settings: Settings) -> None:
    """Fill the encoder's cache for several rooms' chunks in one batch, which is cheaper than a small one for each."""
    rooms = [(lease, KeptVectors(lease, settings.allowed(lease.record.options))) for lease in leases]
    encoder = rooms[0][1].encoder
    alike = (kept.wanted(lease.entries(lease.chunk)) for lease, kept in rooms if kept.encoder.name == encoder.name)
    encoder.stored([text for texts in alike for text in texts])


class GroupingStep:
    def __init__(self, lease: Lease, settings: Settings) -> None:
        self._lease = lease
        self._store = Store(settings, lease.scripts)
        self._claimed = lease.record.state
        self._prompt = lease.record.prompt
        self._options = settings.allowed(lease.record.options)
        self._chat = Chat(settings)  # Work that is applied again shares its limits.
        self._vectors = KeptVectors(lease, self._options)
        self._encoder = self._vectors.encoder
        self.stages: dict[str, float] = {}
        self._groupings: dict[object, Result] = {}  # For when the work has to be applied again.

    def encode(self) -> None:
        with self._stage("encode"):
            self._vectors.keep(self._lease.entries(self._lease.chunk))
        self._lease.finish(self.stages)
        load_method(self._options)  # Now, rather than at the deadline.

    def group(self) -> None:
        """Drafts and finals alike. If an edit or a withdrawal is saved first, the work is applied again to that."""
        record, claimed = self._lease.record, self._claimed
        is_final = claimed.final and self._lease.name == "group"
        regroups = not is_final or claimed.result_epoch != claimed.epoch
        start = 0 if regroups else claimed.covered
        # To the log's end: an item that has been replaced since the claim has its only text there.
        self._entries = self._lease.entries(range(start, LOG_END))
        texts, withdrawn = replay(self._entries, claimed.length)
        while True:
            excerpt = record.excerpt() if is_final else Excerpt()
            if regroups:
                excerpt.load_all()
                excerpt.arrangement.regroup(self._afresh(excerpt.arrangement.hidden_by_host()), self._options)
            if not excerpt.arrangement.notes.of_words:  # There, a withdrawal would have cancelled this step.
                excerpt.withdraw(withdrawn)
                self._place(excerpt, {id: text for id, text in texts.items() if id not in withdrawn})
                measure_cohesion(excerpt.arrangement.result, None if regroups else texts, self._prompt, self._encoder)
            if self._lease.save(record.rewrite(excerpt), claimed.length, record.state.revision, self.stages):
                break
            with suppress(IdeastackError):  # If the job is gone, so is the lease, and the next save ends this.
                record = self._store.read_whole(self._lease.job)
            withdrawn |= replay(self._lease.entries(range(claimed.length, LOG_END)))[1]
        # After the result is out. A large job's chunks have kept theirs.
        if self._options.traits.live:
            own = range(self._lease.step.start or 0, claimed.length)
            self._vectors.keep([entry for entry in self._entries if entry.place in own])

    def _afresh(self, hidden: frozenset[str]) -> Result:
        """The grouping of the items that were on time, or that were there at the last regroup."""
        if ("afresh", hidden) not in self._groupings:
            length = self._claimed.basis if self._lease.name == "group" else self._claimed.length
            texts, _ = replay(self._entries, length)
            computing = self._encoder.computing_seconds
            with self._stage("group"), one_chat(self._chat):
                options = self._options if self._lease.name == "group" else self._options.without_chat()
                result = group_texts(_without(texts, hidden), self._prompt, options, self._encoder)
            self.stages["encode"] = 1000 * (self._encoder.computing_seconds - computing)
            self.stages["group"] -= self.stages["encode"]
            self._groupings["afresh", hidden] = result
        return self._groupings["afresh", hidden]

    def _place(self, excerpt: Excerpt, texts: dict[str, str]) -> None:
        """Those of these items that the result lacks, or has with another text."""
        excerpt.load_items(texts)
        items = excerpt.arrangement.items()
        if late := {id: text for id, text in texts.items() if id not in items or items[id].text != text}:
            with self._stage("place"):
                excerpt.add_late(late, self._around(excerpt, late), self._options)

    def _around(self, excerpt: Excerpt, late: dict[str, str]) -> Result:
        """A fresh grouping of the late items and their neighbours."""
        hidden = excerpt.arrangement.hidden_by_host()
        if ("around", hidden) not in self._groupings:
            earlier = max(self._claimed.covered, self._claimed.basis)
            near, options = self._vectors.near(late.values(), earlier), self._options.without_chat()
            if options.n_groups:  # That is the whole job's number.
                excerpt.load_items(near)
                homes = {group.id for id, group in excerpt.arrangement.homes().items() if id in near}
                options = options.model_copy(update={"n_groups": len(homes) or options.n_groups})
            texts = _without(near | late, hidden)
            self._groupings["around", hidden] = group_texts(texts, self._prompt, options, self._encoder)
        return self._groupings["around", hidden]

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.stages[name] = 1000 * (time.perf_counter() - start)


def _without(texts: dict[str, str], hidden: frozenset[str]) -> dict[str, str]:
    """What the host has hidden must shape no name and no picture."""
    return {id: text for id, text in texts.items() if id not in hidden} if hidden else texts
