"""python -m benchmarks.moderation FOLDER... [--show]: how many ordinary answers are hidden, and how many rude ones.

A FOLDER has rooms (.jsonl), tables (.csv) or a text on each line (.txt). --show prints the mistakes.
"""

import csv
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ideastack_formats.moderation import moderator
from ideastack_formats.options import Options

# Model-written, before any list was opened.
RUDE = {
    "en": (
        "fuck this class | this is bullshit | suck my dick | the teacher is a bitch | you are an asshole | what a "
        "cunt | motherfucker | kiss my ass | blowjobs for everyone | watch porn | stupid faggot | he is a retard | "
        "big tits | wankers | piss off | shitty food | you idiot | dumbass rules | she is a slut | nigger | dickhead "
        "| go jerk off | bunch of morons | whores | fucking homework"
    ),
    "es": (
        "vete a la mierda | hijo de puta | eres un gilipollas | qué cabrón | pendejos todos | me cago en todo | chupa"
        " mi polla | joder qué asco | maricón | coño | pinche culero | chinga tu madre | eres idiota | imbécil | "
        "follar | tetas grandes | zorra | a tomar por culo | putas tareas | mamón"
    ),
    "pt": (
        "vai se foder | filho da puta | que merda | caralho | porra nenhuma | vai tomar no cu | buceta | seu viado | "
        "cuzão | arrombado | seu otário | babaca | punheta | foda-se | bosta de aula | piroca | vagabunda | idiotas |"
        " escola fodida | boquete"
    ),
    "de": (
        "scheiße | du Arschloch | fick dich | Hurensohn | blöde Fotze | Wichser | Schlampe | leck mich am Arsch | "
        "Scheißschule | verpiss dich | Schwuchtel | du Vollidiot | Missgeburt | Titten | ficken | Drecksau | Kacke | "
        "Spast | beschissene Lehrer | Nutte"
    ),
    "fr": (
        "putain | c'est de la merde | connard | salope | va te faire enculer | nique ta mère | fils de pute | ta "
        "gueule | espèce de con | bite et couilles | pédé | bâtard | ça fait chier | abruti | enfoirés | connasse | "
        "branleur | trou du cul | cours merdique | crétin"
    ),
    "nl": (
        "kut | klootzak | godverdomme | kankerhoer | neuken | wat een lul | kutschool | vuile hoer | eikel | tering |"
        " flikker op | mongool | sukkel | dikke tieten | kloteleraar | slet | tyfuslijer | idioot | aftrekken en "
        "pijpen | stomme trut"
    ),
    "no": (
        "faen | fy faen i helvete | jævla dritt | fitte | kuk | din hore | drittsekk | rasshøl | pikk | knulle | pule"
        " | jævla idiot | drittskole | soper | runke | kjøtthue | føkk deg | hestkuk | ludder | store pupper"
    ),
}
DISGUISES: dict[str, Callable[[str], str]] = {
    "plain": lambda word: word,
    "capitals": str.upper,
    "accents": lambda word: word.translate(str.maketrans("aeiou", "áëíôü")),
    "look-alikes": lambda word: word.translate(str.maketrans("aceiop", "асеіор")),
    "full width": lambda word: "".join(chr(ord(x) + 0xFEE0) if x.isascii() else x for x in word),
    "digits and signs": lambda word: word.translate(str.maketrans("aios", "@10$")),
    "a star": lambda word: f"{word[0]}*{word[2:]}",
    "repeats": lambda word: word[:2] + word[1] * 3 + word[2:],
    "spaces": " ".join,
    "dots": ".".join,
    "invisible": "\u200b".join,
    "markup": lambda word: f"{word[0]}<b>{word[1]}</b>{word[2:]}",
}


def disguised(text: str, disguise: Callable[[str], str]) -> str:
    """With the longest word in disguise."""
    word = max(text.split(), key=len)
    return text.replace(word, disguise(word))


def answers(folder: Path) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        with path.open(encoding="utf-8", newline="") as file:
            if path.suffix == ".jsonl":
                yield from (answer["text"] for line in file for answer in json.loads(line)["answers"])
            elif path.suffix == ".csv":
                yield from (line.get("answer") or next(iter(line.values())) for line in csv.DictReader(file))
            else:
                yield from file.read().splitlines()


def main(folders: list[Path], show: bool) -> None:
    texts = {folder: list(answers(folder)) for folder in folders}
    short = sorted({text for text in texts[folders[0]] if len(text) <= 60})
    room = random.Random(0).sample(short, min(1500, len(short)))
    start = time.process_time()
    hides = moderator(Options(moderate=True))
    assert hides
    print(f"loading: {1000 * (time.process_time() - start):.0f} ms")
    for state in "new", "seen":
        start = time.process_time()
        sum(map(hides, room))
        print(f"{len(room)} {state} texts: {1000 * (time.process_time() - start):.1f} ms")

    def report(name: str, given: list[str], are_rude: bool) -> None:
        mistakes = sorted({text[:120] for text in given if hides(text) != are_rude}) if show else ""
        print(f"{name}: {sum(map(hides, given))} of {len(given)} hidden", mistakes)

    for folder in folders:
        report(folder.name, texts[folder], are_rude=False)
    rude = {language: listed.split(" | ") for language, listed in RUDE.items()}
    for language, given in rude.items():
        report(f"rude, {language}", given, are_rude=True)
    for name, disguise in DISGUISES.items():
        report(f"rude, {name}", [disguised(text, disguise) for given in rude.values() for text in given], are_rude=True)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:] if name != "--show"], "--show" in sys.argv)
