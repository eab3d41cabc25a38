"""Train word vectors on a domain's reviews, and group keywords by what they mean there. Writes clinic.vec."""

import subprocess
import sys
from itertools import product
from pathlib import Path

import ideastack

# A real corpus has tens of thousands of reviews; these few patterns stand in for one.
PATTERNS = {
    ("my {} was broken and swollen", "they put a cast on my {}"): ("limb", "arm", "leg", "wrist", "ankle"),
    ("the {} listened and explained", "a kind {} answered our questions"): ("nurse", "doctor", "surgeon", "midwife"),
}
reviews = [pattern.format(word) for patterns, words in PATTERNS.items() for pattern, word in product(patterns, words)]
Path("reviews.txt").write_text("\n".join(reviews * 20), encoding="utf-8")
command = Path(sys.executable).with_name("ideastack")
subprocess.run([command, "train-vectors", "reviews.txt", "--output", "clinic.vec"], check=True)

KEYWORDS = ["limb", "arm", "leg", "nurse", "doctor", "surgeon", "lasagne"]
result = ideastack.group(KEYWORDS, model="clinic.vec", method="ward", suggestions=1)

for group in result.groups:
    print(f"{', '.join(item.text for item in group.items)}; you might add {result.details['suggestions'][group.id][0]}")
print("Unknown or left out:", ", ".join(item.text for item in result.ungrouped))
