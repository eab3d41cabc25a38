"""A judge on a budget: first a cross-encoder, then a function of your own."""

import ideastack

TEAM = {
    "I forgot my password": "accounts",
    "I can't remember my password": "accounts",
    "Please change my e-mail address": "accounts",
    "My parcel never arrived": "shipping",
    "The package has not been delivered": "shipping",
    "The box came crushed": "shipping",
    "I was charged twice": "billing",
    "You billed me two times": "billing",
}


def same_team(first: str, second: str) -> bool:
    """Stands in for something costly, such as a person or a large model."""
    return TEAM[first] == TEAM[second]


for judge in "cross-encoder/stsb-distilroberta-base", same_team:
    result = ideastack.group(list(TEAM), method="kwikbucks", judge=judge, budget=20)
    print(f"Asked {result.details['spent']} of {result.details['budget']} questions")
    for group in result.groups:
        print("  " + " / ".join(item.text for item in group.items))
