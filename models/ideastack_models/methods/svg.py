"""An SVG document that is safe to fill with users' texts."""

import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

INK, FAINT, RULE = "#1f2328", "#6e7781", "#d0d7de"
# Each has a contrast of 4.5 or more on white, since labels take them too.
COLOURS = ("#0969da", "#bc4c00", "#1a7f37", "#8250df", "#bf3989", "#0b7285", "#7d4e00", "#cf222e")


class Canvas:
    def __init__(self, title: str, width: int, height: int) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", viewBox=f"0 0 {width} {height}")
        self._root.attrib |= {"width": str(width), "height": str(height)}
        self._root.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "13"}
        SubElement(self._root, "title").text = title
        self.draw("rect", width=width, height=height, fill="#fff")

    def draw(self, tag: str, **attributes: str | float) -> Element:
        """Underscores in an attribute's name stand for hyphens."""
        element = SubElement(self._root, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 1):g}")
        return element

    def write(self, x: float, y: float, text: str, fill: str = INK, **attributes: str | float) -> None:
        """One line, centred on `y`."""
        legal = "".join("\ufffd" if _is_illegal(character) else character for character in text)
        self.draw("text", x=x, y=y + 4.5, fill=fill, **attributes).text = legal

    def svg(self) -> str:
        return tostring(self._root, encoding="unicode")


def shorten(text: str, columns: int) -> str:
    """Cut to fit; an East Asian character takes two columns."""
    text, used = " ".join(text.split()), 0
    for at, character in enumerate(text):
        used += 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if used > columns:
            return text[: at - 1].rstrip() + "…"
    return text


def _is_illegal(character: str) -> bool:
    """XML has no way to write these, not even escaped."""
    return character < " " or "\ud800" <= character <= "\udfff" or character in "\ufffe\uffff"
