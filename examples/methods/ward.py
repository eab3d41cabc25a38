"""Keywords by meaning, without the odd ones. Writes dendrogram.svg."""

from pathlib import Path

import ideastack

KEYWORDS = ["banana", "apple", "lemon", "nice", "car", "RV", "truck", "desk"]
CANDIDATES = ["orange", "pear", "van", "bus", "chair", "kind"]

result = ideastack.group(KEYWORDS, method="ward", candidates=CANDIDATES, suggestions=2)

for group in result.groups:
    axis, suggestions = result.details["axes"][group.id], result.details["suggestions"][group.id]
    print(f"{' - '.join(axis)}; you might add {' and '.join(suggestions)}")
print("Left out:", ", ".join(item.text for item in result.ungrouped))
Path("dendrogram.svg").write_text(result.details["dendrogram"], encoding="utf-8")
