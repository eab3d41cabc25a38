"""Ward's tree and its cut. A large tree shows only its top, with each branch below that on one line."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ideastack_formats.results import Group
from ideastack_models.arrays import Ints
from ideastack_models.clustering.linkage import Tree
from ideastack_models.methods.svg import COLOURS, FAINT, INK, RULE, Canvas, shorten

MAX_LINES = 120
_WIDTH, _MARGIN, _LEAVES_X, _TOP, _LINE = 860, 24, 440, 84, 18
_LABEL_COLUMNS = 56


def draw_dendrogram(
    tree: Tree, texts: Sequence[str], cut: Collection[int], groups: Sequence[Group], clusters: Sequence[Ints]
) -> str:
    """`cut` holds the nodes at which growth stopped, and `clusters` the rows of each of `groups`."""
    count = len(texts)
    below = dict(enumerate(tree.children.tolist(), count))
    first_drawn = count + max(0, count - MAX_LINES)
    lines = _descend(2 * count - 2, below, first_drawn)
    group_of = {row: at for at, rows in enumerate(clusters) for row in rows.tolist()}
    tallest = max(tree.heights.max(initial=0), 0.1)

    def x_at(height: float) -> float:
        return float(_LEAVES_X - (_LEAVES_X - _MARGIN) * height / tallest)

    canvas = Canvas("Dendrogram", _WIDTH, _TOP + _LINE * len(lines) + _MARGIN // 2)
    _draw_heading(canvas, count, len(lines))
    for height in np.linspace(0, tallest, 5):
        canvas.draw(
            "path", d=f"M{x_at(height):.1f} {_TOP - 12}v{_LINE * len(lines) + 4}", stroke=RULE, stroke_width=0.5
        )
        canvas.write(x_at(height), _TOP - 22, f"{height:.2f}", FAINT, text_anchor="middle", font_size=11)

    # Colours go round in the order of drawing, so that neighbours differ.
    colours: dict[int, str] = {}
    places: dict[int, tuple[float, float]] = {}
    reached: dict[int, set[int]] = {}

    def colour_of(node: int) -> str:
        if len(reached[node]) != 1:
            return INK if reached[node] else FAINT
        return colours.setdefault(min(reached[node]), COLOURS[len(colours) % len(COLOURS)])

    for line, node in enumerate(lines):
        rows = _descend(node, below, count)
        sizes = Counter(group_of[row] for row in rows if row in group_of)
        places[node], reached[node] = (_LEAVES_X, _TOP + _LINE * line), set(sizes)
        # A line that holds several groups is best told by their names.
        names = [groups[at].name for at, _ in sizes.most_common(8)] if len(sizes) > 1 else [texts[r] for r in rows[:8]]
        size = f" ({len(rows):,} texts)" if len(rows) > 1 else ""
        label = shorten(", ".join(names), _LABEL_COLUMNS - len(size)) + size
        canvas.write(
            _LEAVES_X + 10, places[node][1], label, colour_of(node), font_style="normal" if sizes else "italic"
        )

    above_cut: set[int] = set()
    for node, pair in below.items():
        if any(child in cut or child in above_cut for child in pair):
            above_cut.add(node)
    for node in range(first_drawn, 2 * count - 1):
        left, right = below[node]
        x = x_at(tree.heights[node - count])
        places[node], reached[node] = (x, (places[left][1] + places[right][1]) / 2), reached[left] | reached[right]
        kept = node not in above_cut
        for child in left, right:
            path = f"M{places[child][0]:.1f} {places[child][1]:.1f}H{x:.1f}V{places[node][1]:.1f}"
            stroke = colour_of(child) if kept else FAINT
            canvas.draw("path", d=path, fill="none", stroke=stroke, stroke_width=1.8 if kept else 1)
    for node, (x, y) in places.items():
        if node in cut and node >= count:
            canvas.draw("circle", cx=x, cy=y, r=4, fill=colour_of(node))
    return canvas.svg()


def _draw_heading(canvas: Canvas, texts: int, lines: int) -> None:
    shown = f", its top {lines} branches" if lines < texts else ""
    canvas.write(_MARGIN, 18, f"Ward's tree of {texts:,} distinct text{'s' * (texts > 1)}{shown}", font_weight="bold")
    key = "The scale is Ward distance. A dot marks where a branch was cut; texts in grey italics are left out."
    canvas.write(_MARGIN, 38, key, FAINT, font_size=12)


def _descend(top: int, below: dict[int, list[int]], first_opened: int) -> list[int]:
    """The nodes under `top` that come before `first_opened`, in the order of drawing."""
    found, waiting = [], [top]
    while waiting:
        node = waiting.pop()
        if node >= first_opened:
            waiting += below[node]
        else:
            found.append(node)
    return found
