"""What reviews talk about. Writes chart.svg."""

from pathlib import Path

import ideastack

REVIEWS = [
    "The drinks were cheap and the waiter was friendly.",
    "We waited an hour for a drink, and the waitress was rude.",
    "Great beer, but the prices are too high.",
    "The pizza was delicious, and so were the beers.",
    "Tasty pizzas at a fair price.",
    "Our waiter forgot the drinks and the dessert.",
    "Come for the desserts, stay for the terrace.",
    "The waiters know every pizza on the menu.",
]

result = ideastack.group(REVIEWS, method="topics")

for topic in result.details["after"][:5]:
    print(f"{topic['count']} x {', '.join(topic['words'])}: in reviews {', '.join(topic['mentions'])}")
Path("chart.svg").write_text(result.details["chart"], encoding="utf-8")
