"""Free-form tags into a few categories, each named by its range."""

import ideastack

TAGS = [
    *("pool", "bikini", "swimming", "beach", "surfing", "pizza", "pasta", "burger", "salad", "sandwich"),
    *("guitar", "piano", "drums", "violin", "concert", "puppy", "kitten", "dog", "cat", "rabbit"),
]

result = ideastack.group(TAGS, method="threshold", max_groups=4, naming="diverse")

print(f"Cut at a cosine distance of {result.details['threshold']:.2f}")
for group in result.groups:
    print(f"{group.name}: {', '.join(item.text for item in group.items)}")
