"""Small rooms to practise on. Labelled rooms are large and varied; a class of five may all say one thing."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from random import Random

from ideastack_models.fitting import written
from ideastack_models.fitting.rooms import LabelledRoom

PRACTICE = "practice"


def parts_of(room: LabelledRoom, count: int, random: Random) -> Iterator[LabelledRoom]:
    """Rooms of 2 to 20 of this one's answers: any, those of a few groups, or one from each group."""
    groups: dict[Hashable, list[str]] = {}
    for text, label in room.labels.items():
        groups.setdefault(label, []).append(text)
    for _ in range(count):
        some = random.sample(list(groups.values()), min(len(groups), random.randint(1, 6)))
        texts = random.choice([list(room.labels), [text for group in some for text in group]])
        texts = random.sample(texts, min(len(texts), random.randint(2, 20)))
        yield replace(room, suite=PRACTICE, labels={text: room.labels[text] for text in texts})


def written_rooms(count: int, random: Random) -> Iterator[LabelledRoom]:
    """Rooms of model-written ideas: in one language or all, some with opposites, a shared phrase or slips."""
    themes, opposites, frames, prompts = written.themes(), written.opposites(), written.frames(), written.prompts()
    for _ in range(count):
        ideas = [
            random.choice(theme) for theme in random.sample(themes, random.choice([1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8]))
        ]
        frame, framed = random.choice(frames), random.choice([0] * 8 + [0.5, 1])
        wordy = random.random() < 0.2  # Everyone wraps the idea in words of their own.
        if random.random() < 0.2:
            ideas[0:1], framed, wordy = random.choice(opposites), 0, False
        language = random.choice([0, random.randrange(written.LANGUAGES)])
        mixed, sizes = random.random() < 0.15, random.choice([[1], [1, 1, 2], [1, 2, 3], [2, 3], [1, 2, 3, 4, 5]])
        labels: dict[str, Hashable] = {}
        for number, idea in enumerate(ideas):
            ways = [(way, at) for at, ways in enumerate(idea) if mixed or at == language for way in ways]
            for way, at in random.sample(ways, min(len(ways), random.choice(sizes) + (len(ideas) == 1) + 2 * mixed)):
                labels[frame[at].format(way) if random.random() < framed else way] = number
                for own in random.sample(frames, random.randint(0, 3) * wordy):
                    labels[own[at].format(way)] = number
        yield LabelledRoom(PRACTICE, PRACTICE, random.choice([None, random.choice(prompts)[language]]), labels)
