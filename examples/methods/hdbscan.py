"""Density clusters, with no threshold to choose."""

import ideastack

ANSWERS = [
    *("go hiking", "a long hike", "hiking in the hills", "walk in the mountains"),
    *("watch a film", "go to the cinema", "see a movie", "movie night"),
    *("sleep", "sleep in", "take a nap", "stay in bed"),
]

result = ideastack.group(ANSWERS, prompt="Weekend plans?", method="hdbscan")

for group in result.groups:
    print(f"{group.name}: {', '.join(item.text for item in group.items)}")
