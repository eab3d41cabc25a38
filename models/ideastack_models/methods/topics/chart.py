"""The most frequent words beside the most frequent topics, as bars on one scale."""

from collections.abc import Sequence

from ideastack_models.methods.svg import COLOURS, FAINT, Canvas, shorten

BARS = 20
_WIDTH, _TOP, _LINE = 980, 62, 24
_BEFORE_X, _AFTER_X, _LONGEST_BAR = 140, 720, 200
_ADDED = "#8ec0f7"

Counted = tuple[str, int]


def draw_rankings(words: Sequence[Counted], topics: Sequence[Sequence[Counted]]) -> str:
    """Both come ranked, and so do each topic's words."""
    words, topics = words[:BARS], topics[:BARS]
    canvas = Canvas("Words and topics, ranked", _WIDTH, _TOP + _LINE * len(words) + 4)
    scale = _LONGEST_BAR / (sum(count for _, count in topics[0]) if topics else 1)
    for x, heading, key in [
        (_BEFORE_X, "Before: words", "Times that each occurs"),
        (_AFTER_X, "After: topics", "Pale: what its other words add"),
    ]:
        canvas.write(x, 18, heading, font_weight="bold")
        canvas.write(x, 37, key, FAINT, font_size=12)

    def bar(x: int, line: int, counted: Sequence[Counted], columns: int) -> None:
        y, total = _TOP + _LINE * line, sum(count for _, count in counted)
        canvas.write(x - 8, y, shorten(", ".join(word for word, _ in counted), columns), text_anchor="end")
        canvas.draw("rect", x=x, y=y - 8, width=total * scale, height=16, fill=_ADDED)
        canvas.draw("rect", x=x, y=y - 8, width=counted[0][1] * scale, height=16, fill=COLOURS[0])
        canvas.write(x + total * scale + 6, y, f"{total:,}", FAINT, font_size=12)

    for line, word in enumerate(words):
        bar(_BEFORE_X, line, [word], 16)
    for line, topic in enumerate(topics):
        bar(_AFTER_X, line, topic, 42)
    return canvas.svg()
