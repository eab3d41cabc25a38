"""SVD and k-means with nothing learned: at the elbow, and then with k given."""

import ideastack

TAGS = ["apple", "banana", "lemon", "car", "truck", "bus", "violin", "piano", "guitar"]

for n_groups in None, 2:
    result = ideastack.group(TAGS, method="kmeans", n_groups=n_groups)
    print(f"k = {result.details['k']}")
    for group in result.groups:
        print("  " + ", ".join(item.text for item in group.items))
