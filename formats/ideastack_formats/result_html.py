"""A result as stacks of cards, for Jupyter."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from ideastack_formats.items import Item, duplicate_key

if TYPE_CHECKING:
    from ideastack_formats.results import Group, Result

# A notebook stores what it shows, so a job of any size stays near 100 kB.
MAX_STACKS, MAX_THEMES, MAX_CARDS, MAX_CHARACTERS = 60, 12, 6, 140

# Inline, since an untrusted notebook loses its style sheets. Text inherits its colour, and grey suits light and dark.
_ROW = "display:flex;flex-wrap:wrap;align-items:flex-start;gap:8px;margin:6px 0 12px"
_STACK = "width:15em;padding:6px 10px;border-radius:6px;overflow-wrap:anywhere;border:1px {} rgba(128,128,128,.6)"
_CARD = "margin-top:4px;padding:2px 6px;border-radius:4px;background:rgba(128,128,128,.16)"
_NOTE = "opacity:.8;font-size:.9em"


def as_html(result: Result) -> str:
    sections = _sections(result)
    shown = _largest(result.groups, sections)
    parts = [f"<div>{_summary(result)}</div>"]
    for heading, groups, loose in sections:
        if heading is not None:
            size = len(loose) + sum(len(group.items) for group in groups)
            parts.append(f'<div style="margin-top:10px;font-size:1.15em">{_title(heading, size)}</div>')
        stacks = [_stack(group.name, group.items, group.votes) for group in groups if group.id in shown]
        if more := len(groups) - len(stacks):
            stacks.append(_note(f"and {_count(more, 'more group')}"))
        if loose:
            stacks.append(_stack("Ungrouped", loose, border="dashed"))
        parts.append(f'<div style="{_ROW}">{"".join(stacks)}</div>')
    # The classes keep MathJax from reading "$5 to $10" as a formula.
    return f'<div class="ideastack tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


_Section = tuple[str | None, list["Group"], list[Item]]


def _sections(result: Result) -> list[_Section]:
    """Each theme's name, groups and loose items, and then what is under none."""
    groups, loose = {group.id: group for group in result.groups}, {item.id: item for item in result.ungrouped}
    sections: list[_Section] = [
        (
            theme.name,
            [groups.pop(id) for id in theme.groups if id in groups],
            [loose.pop(id) for id in theme.items if id in loose],
        )
        for theme in (result.themes or [])[:MAX_THEMES]
    ]
    if groups or loose:
        sections.append(("Other" if sections else None, list(groups.values()), list(loose.values())))
    return sections


def _largest(groups: Sequence[Group], sections: Sequence[_Section]) -> set[str]:
    """The ids of the groups to show: each section's first, and then the largest."""
    first = {members[0].id for _, members, _ in sections if members}
    return {group.id for group in sorted(groups, key=lambda g: (g.id not in first, -len(g.items)))[:MAX_STACKS]}


def _summary(result: Result) -> str:
    grouped = sum(len(group.items) for group in result.groups)
    parts = [f"{_count(grouped, 'word' if result.is_of_words else 'item')} in {_count(len(result.groups), 'group')}"]
    parts += [f"{len(result.ungrouped):,} ungrouped"] if result.ungrouped else []
    return ("" if result.final else "Draft: ") + ", ".join(parts)


def _stack(name: str, items: Sequence[Item], votes: int | None = None, border: str = "solid") -> str:
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for item in items:
        key = duplicate_key(item.text)
        counts[key] += 1
        spellings.setdefault(key, item.text)
    keys = [key for key in counts if key][:MAX_CARDS]
    parts = [f"<div>{_title(name, len(items))}</div>", _note(_count(votes, "vote")) if votes else ""]
    for key in keys:
        repeats = f' <span style="{_NOTE}">×{counts[key]:,}</span>' if counts[key] > 1 else ""
        parts.append(f'<div style="{_CARD}">{_text(spellings[key])}{repeats}</div>')
    if more := len(items) - counts[""] - sum(counts[key] for key in keys):
        parts.append(_note(f"and {more:,} more"))
    if counts[""]:
        parts.append(_note(f"{counts['']:,} blank"))
    return f'<div style="{_STACK.format(border)}">{"".join(parts)}</div>'


def _title(name: str, size: int) -> str:
    return f'<b>{_text(name)}</b> <span style="{_NOTE}">{size:,}</span>'


def _text(text: str) -> str:
    """Isolated, so that a right-to-left answer leaves the count beside it in place."""
    return f"<bdi>{escape(text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + '…')}</bdi>"


def _note(text: str) -> str:
    return f'<div style="{_NOTE}">{text}</div>'


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
