"""Each way in which a stored result changes: an edit or its undoing, a withdrawal, a late answer, a regroup."""

from collections.abc import Collection, Mapping

from ideastack_formats.arrangement import overlay
from ideastack_formats.arrangement.editing import apply_edit, undo_edit
from ideastack_formats.arrangement.layout import Layout
from ideastack_formats.arrangement.regrouping import place_late, regroup
from ideastack_formats.edits import Edit
from ideastack_formats.options import Options
from ideastack_formats.results import Result


class Arrangement(Layout):
    def edit(self, edit: Edit) -> None:
        if edit.undo is None:
            apply_edit(self, edit)
        else:
            undo_edit(self, edit.undo)
        overlay.show(self)

    def withdraw(self, ids: Collection[str]) -> None:
        """Remove items, from generated names and details too."""
        if self.notes.of_words and ids:
            if self.notes.shelved:
                Layout(self.notes.shelved, self.notes).remove(ids)
            for group in self.result.groups:
                self.notes.generated.pop(group.id, None)
            hidden = self.result.hidden and [item for item in self.result.hidden if item.id not in ids]
            self.result = Result(groups=[], ungrouped=[], hidden=hidden)  # Any of the words may have come from them.
        else:
            self.remove(ids)
            overlay.show(self)

    def add_late(self, late: Mapping[str, str], fresh: Result, options: Options) -> None:
        """Put each new or replaced item with its duplicate, or where a `fresh` grouping puts it. Nothing else moves."""
        place_late(self, late, fresh, options)
        overlay.note_late(self, fresh, late)
        overlay.show(self)

    def regroup(self, fresh: Result, options: Options) -> None:
        """Take a `fresh` grouping, except for the host's groups and what the host ungrouped."""
        if options.mentions:  # Its items are about to be written to, and it may have to be applied again.
            fresh = fresh.model_copy(deep=True)
        overlay.note_afresh(self, fresh, regroup(self, fresh, options))
        overlay.show(self)
