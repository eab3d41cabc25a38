"""Rooms to practise on. Labelled rooms are large and tidy; a class of five may all say one thing, or mash the keys."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from random import Random

from ideastack_models.fitting import lists
from ideastack_models.fitting.data import LabelledRoom
from ideastack_models.fitting.noise import mistype, nonsense

PRACTICE = "practice"
IDEAS = [1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8]  # How many a made-up room has.


def parts_of(room: LabelledRoom, count: int, random: Random) -> Iterator[LabelledRoom]:
    """Rooms of 2 to 20 of this one's answers: any, or those of a few groups. Some have lost the prompt."""
    groups: dict[Hashable, list[str]] = {}
    for text, label in room.labels.items():
        groups.setdefault(label, []).append(text)
    for _ in range(count):
        some = random.sample(list(groups.values()), min(len(groups), random.randint(1, 6)))
        texts = random.choice([list(room.labels), [text for group in some for text in group]])
        texts = random.sample(texts, min(len(texts), random.randint(2, 20)))
        labels = {text: room.labels[text] for text in texts}
        yield _with_noise(replace(room, prompt=random.choice([room.prompt, None]), labels=labels), 0.15, random)


def made_up_rooms(count: int, random: Random) -> Iterator[LabelledRoom]:
    """Rooms of model-written ideas: in one language or all, some with opposites, a shared phrase or slips."""
    themes, opposites, frames, prompts = lists.themes(), lists.opposites(), lists.frames(), lists.prompts()
    for _ in range(count):
        ideas = [random.choice(theme) for theme in random.sample(themes, random.choice(IDEAS))]
        frame, framed = random.choice(frames), random.choice([0] * 7 + [0.5, 1, 1])
        wordy = random.random() < 0.2  # Everyone wraps the idea in words of their own.
        language = random.choice([0, random.randrange(lists.LANGUAGES)])
        mixed, sizes = random.random() < 0.15, random.choice([[1], [1, 1, 2], [1, 2, 3], [2, 3], [1, 2, 3, 4, 5]])
        labels: dict[str, Hashable] = {}
        if random.random() < 0.25:
            ideas, framed, wordy = ideas[1:4], 0, False
            labels = {text: f"side {at}" for at, side in enumerate(random.choice(opposites)) for text in side}
        for number, idea in enumerate(ideas):
            ways = [(way, at) for at, ways in enumerate(idea) if mixed or at == language for way in ways]
            for way, at in random.sample(ways, min(len(ways), random.choice(sizes) + (len(ideas) == 1) + 2 * mixed)):
                labels[frame[at].format(way) if random.random() < framed else way] = number
                for own in random.sample(frames, random.randint(0, 3) * wordy):
                    labels[own[at].format(way)] = number
        prompt = random.choice([None, random.choice(prompts)[language]])
        yield _with_noise(LabelledRoom(PRACTICE, PRACTICE, prompt, labels), 0.15, random)


def _with_noise(room: LabelledRoom, chance: float, random: Random) -> LabelledRoom:
    """Sometimes with nonsense, which belongs with nothing; sometimes with slips, which belong with their word."""
    labels = dict(room.labels)
    if random.random() < chance:
        labels = {text: ("alone", text) for text in (nonsense(random) for _ in range(random.randint(2, 6)))} | labels
    if random.random() < chance:
        words = [text for text in room.labels if len(text) > 5 and text.count(" ") < 2]
        labels = {mistype(text, random): labels[text] for text in words[:3] for _ in range(2)} | labels
    return replace(room, labels=labels)
