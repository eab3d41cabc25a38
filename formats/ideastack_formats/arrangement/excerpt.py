"""Changes a stored result by parsing only the groups and loose items that the change can reach."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import msgspec
from pydantic_core import to_json

from ideastack_formats.arrangement import Arrangement
from ideastack_formats.arrangement.notes import HIDDEN, Notes
from ideastack_formats.edits import Edit
from ideastack_formats.items import Item, duplicate_key, id_order
from ideastack_formats.options import Options
from ideastack_formats.renaming import quotes_any
from ideastack_formats.results import Group, Result

MOST_SOUGHT = 50  # Texts. To look for the duplicates of more takes as long as to parse everything.
_UNESCAPED = re.compile(r'[^\s"\\\x00-\x1f]+')  # Stands in JSON as it does in the text.


class _Item(msgspec.Struct, gc=False):
    id: str


class _Group(msgspec.Struct, gc=False):
    id: str
    name: str
    items: list[_Item]


class _Shelf[Outline: (_Group, _Item)]:
    """One of a result's two long lists, as JSON. `order` is the key that it is sorted by."""

    def __init__(self, json: msgspec.Raw, outline: type[Outline], order: Callable[[Outline], Any]) -> None:
        self._entries = msgspec.json.decode(json, type=list[msgspec.Raw])
        self._outline: type[Outline] = outline
        self._order: Callable[[Outline], Any] = order
        self.outlines: list[Outline] = msgspec.json.decode(json, type=list[outline])  # type: ignore[valid-type]

    def take(self, places: Iterable[int]) -> list[bytes]:
        places = sorted(set(places))
        taken = [bytes(self._entries[at]) for at in places]
        for at in reversed(places):
            del self._entries[at], self.outlines[at]
        return taken

    def saying(self, keys: Collection[str]) -> list[int]:
        """The places of all entries that hold a text with one of these duplicate keys, and of a few more."""
        if not keys:
            return []
        folded = [unicodedata.normalize("NFKC", str(entry, "utf-8")).casefold() for entry in self._entries]
        found: list[int] = []
        for key in keys:
            places: Iterable[int] = range(len(folded))
            for word in _UNESCAPED.findall(key):
                places = [at for at in places if word in folded[at]]
            found += places
        return found

    def joined_with(self, changed: Iterable[Group | Item]) -> bytes:
        entries = list(map(to_json, changed))
        if self._entries:
            merged: list[Any] = []
            start: int = 0
            for entry in entries:
                outline = msgspec.json.decode(entry, type=self._outline)
                end: int = bisect(self.outlines, self._order(outline), lo=start, key=self._order)
                merged += [*self._entries[start:end], entry]
                start = end
            entries = merged + self._entries[start:]
        return b"[%b]" % b",".join(entries)


class Excerpt:
    """`arrangement` holds what has been loaded. Load all that a change can reach, make it, and then `dump`."""

    def __init__(self, result: bytes = b'{"groups":[],"ungrouped":[]}', notes: bytes = b"{}") -> None:
        fields = msgspec.json.decode(result, type=dict[str, msgspec.Raw])
        self._groups = _Shelf(fields["groups"], _Group, lambda group: (-len(group.items), id_order(group.id)))
        self._loose = _Shelf(fields["ungrouped"], _Item, lambda item: id_order(item.id))
        rest = Result.model_validate_json(msgspec.json.encode(fields | {"groups": [], "ungrouped": []}))
        self.arrangement = Arrangement(rest, Notes.model_validate_json(notes))
        self.arrangement.elsewhere = {group.id: group.name for group in self._groups.outlines}
        kept = self.arrangement.notes
        # Themes and mentions are worked out from all groups.
        if kept.themes or kept.mentions or kept.of_words or kept.is_of_format_1:
            self.load_all()
            kept.convert(self.arrangement.result)

    def load_all(self) -> None:
        self._take(range(len(self._groups.outlines)), range(len(self._loose.outlines)))

    def load_items(self, ids: Iterable[str]) -> None:
        """With the groups that hold them."""
        if not (wanted := set(ids)):
            return
        groups = [at for at, group in enumerate(self._groups.outlines) for item in group.items if item.id in wanted]
        self._take(groups, [at for at, item in enumerate(self._loose.outlines) if item.id in wanted])

    def load_groups(self, ids: Collection[str | None] = (), names: Collection[str] = ()) -> None:
        if ids or names:
            groups = enumerate(self._groups.outlines)
            self._take([at for at, group in groups if group.id in ids or group.name in names])

    def load_duplicates(self, texts: Iterable[str]) -> None:
        keys = set(map(duplicate_key, texts))
        if len(keys) > MOST_SOUGHT:
            self.load_all()
        else:
            self._take(self._groups.saying(keys), self._loose.saying(keys))

    def load_quoting(self, texts: Collection[str]) -> None:
        """The groups whose generated names may have to change once these texts are gone."""
        if len(texts) > MOST_SOUGHT:
            self.load_all()
        elif texts:
            quotes = quotes_any(texts)
            self.load_groups({id for id, name in self.arrangement.notes.generated.items() if quotes(name)})

    def texts_of(self, ids: Collection[str]) -> set[str]:
        """Of those that are loaded."""
        return {item.text for id, item in self.arrangement.items().items() if id in ids}

    def edit(self, edit: Edit) -> None:
        moved, groups = set(edit.moves()), {change.id for change in edit.groups}
        mates, duplicates, hides = set[str](), edit.duplicates, bool(edit.hidden)
        if trace := self.arrangement.notes.traces.get(edit.undo or ""):
            moved, groups = set(trace.targets), {*trace.labels, *(origin.group for origin in trace.origins)}
            mates = {id for origin in trace.origins for id in origin.mates}
            duplicates, hides = trace.duplicates, HIDDEN in groups
        self.load_items(moved | mates)
        self.load_groups(groups)
        texts = self.texts_of(moved)
        if duplicates:
            self.load_duplicates(texts)
        if hides:
            keys = set(map(duplicate_key, texts))
            self.load_quoting({i.text for i in self.arrangement.items().values() if duplicate_key(i.text) in keys})
        self.arrangement.edit(edit)

    def withdraw(self, ids: Collection[str]) -> None:
        self.load_items(ids)
        self.load_quoting(self.texts_of(ids))
        self.arrangement.withdraw(ids)

    def add_late(self, late: Mapping[str, str], fresh: Result, options: Options) -> None:
        mates = [group for group in fresh.groups if any(item.id in late for item in group.items)]
        # Themes and mentions, which look at the other fresh groups too, have everything loaded.
        self.load_items([*late, *(item.id for group in mates for item in group.items)])
        self.load_groups(names={group.name for group in mates}.intersection(options.seed_names))
        self.load_duplicates(late.values())
        self.load_quoting(self.texts_of(late))
        self.arrangement.add_late(late, fresh, options)

    def dump(self) -> tuple[bytes, bytes]:
        """Result and notes. Whether a result is final is not in it, so that a draft becomes final untouched."""
        result = self.arrangement.result
        rest = to_json(result, exclude={"final", "groups", "ungrouped"})
        groups, loose = self._groups.joined_with(result.groups), self._loose.joined_with(result.ungrouped)
        return b'{"groups":%b,"ungrouped":%b,%b' % (groups, loose, rest[1:]), to_json(self.arrangement.notes)

    def _take(self, groups: Iterable[int], loose: Iterable[int] = ()) -> None:
        layout = self.arrangement
        were_loaded = layout.result.groups or layout.result.ungrouped
        lists = b",".join(self._groups.take(groups)), b",".join(self._loose.take(loose))
        if any(lists):
            more = Result.model_validate_json(b'{"groups":[%b],"ungrouped":[%b]}' % lists)
            layout.result.groups += more.groups
            layout.result.ungrouped += more.ungrouped
            for group in more.groups:
                del layout.elsewhere[group.id]
            if were_loaded:
                layout.tidy()
