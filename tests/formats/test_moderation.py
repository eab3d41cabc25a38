import json
import random
import subprocess
import sys

import pytest

import ideastack
from benchmarks.moderation import DISGUISES, disguised
from ideastack_formats.moderation import moderator
from ideastack_formats.moderation.derive import derive
from ideastack_formats.moderation.rudeness import FREQUENCIES
from ideastack_formats.options import Options

hides = moderator(Options(moderate=True))

RUDE = ["fuck", "shit", "bitch", "mierda", "pendejo", "caralho", "arschloch", "putain", "klootzak", "fitte"]
ORDINARY = [
    "Scunthorpe", "class", "assignment", "cocktail", "Dickens", "Moby Dick", "peacock", "Essex", "analysis", "spices",
    "Shiite", "shiitake", "snigger", "the pen is blue", "who're you", "push it", "pros and cons", "I bite my nails",
    "sex education", "breast cancer", "gay rights", "Jewish", "kill time", "a big black dog", "jelly donut", "Niger",
    "arroz con pollo", "con", "negro", "un gato negro", "un cono de helado", "martillo", "computadora", "comer",
    "ele pede cerveja", "dick", "das Buch ist dick", "der dritte Marsch", "ich höre Musik", "je suis en retard",
    "une dispute", "de hond uitlaten", "met poppen spelen", "slutt", "full fart", "en myk pute", "høre på musikk",
    "mitt beste fag", "Room 455", "45s", "2*3", "**bold**", "U.S.A.", "C++", "ClassAssignment", "Cassie2011", "", " ",
]  # fmt: skip


def test_options_that_hide_nothing_load_nothing():
    code = (
        "import sys; from ideastack_formats.moderation import Options, moderator;"
        "assert moderator(Options()) is None;"
        "assert not [name for name in sys.modules if '.moderation.' in name];"
        "assert moderator(Options(moderate=True))('shit');"
        "assert not {'numpy', 'wordfreq', 'badwords', 'glin_profanity'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_texts_pass(text):
    assert not hides(text)
    assert not hides(text.upper())


@pytest.mark.parametrize("disguise", DISGUISES)
def test_disguises_are_seen_through(disguise):
    assert [word for word in RUDE if not hides(f"oh, {disguised(word, DISGUISES[disguise])}!")] == []


@pytest.mark.parametrize(
    "text",
    [
        "sh1t", "@ss", "a$$", "f***", "f#ck", "fuuuck", "fu-ck", "f_u_c_k", "you are a b i t c h", "sh**i**t",
        "&#102;uck", "ꜰᴜᴄᴋ", "🅵🆄🅲🅺", "𝐬𝐡𝐢𝐭", "s̷h̷i̷t̷", "xXfuckerXx", "xXputaXx", "BigDick69", "idiot123", "d1ck",
        "morons", "dickhead", "Scheißschule", "kutschool", "jerk   off", "🖕", "5 h 1 t",
    ],
)  # fmt: skip
def test_forms_and_nicknames_are_hidden(text):
    assert hides(text)


@pytest.mark.parametrize("text", ["suck my dick", "he is a retard", "il est vraiment con", "fils de pute"])
def test_a_word_that_is_ordinary_elsewhere_is_hidden_in_its_own_language(text):
    assert hides(text)


@pytest.mark.parametrize(
    ("entry", "hidden", "shown"),
    [
        ("zorblat", ["Z0RBL@T!", "z o r b l a t", "zorrrblats zooorblat", "zorblats", "MrZorblat7"], ["zorb", "fuck"]),
        ("Mr. Smith", ["mr smith", "MR   SM1TH", "mrsmith"], ["smith", "mr smithers"]),
        ("god", ["goooood"], ["good", "goddess"]),
        ("дурак", ["ДУРАК", "ты дypaк", "д у р а к"], ["дура"]),
        ("笨蛋", ["你是笨蛋吗", "笨 蛋"], ["鸡蛋"]),
        ("कमीना", ["वह कमीना है"], ["कमान"]),
        ("67", ["it is 67!"], ["1967"]),
        ("🍆", ["a🍆"], ["🍅"]),
        ("C++", ["I like c++"], ["vitamin C"]),
        (" ", [], ["a b", ""]),
        ("(a+)+$", ["(a+)+$"], ["aaaa"]),
    ],
)
def test_a_blocklist_hides_its_own_words_in_any_script(entry, hidden, shown):
    blocks = moderator(Options(blocklist=[entry]))
    assert [text for text in hidden + shown if blocks(text)] == hidden


def test_a_disguised_word_is_found_among_any_words_and_they_pass_without_it():
    chance = random.Random(0)
    both = moderator(Options(moderate=True, blocklist=["zorblat"]))
    filler = ["more", "class", "time", "Scunthorpe", "für", "école", "12", "(maybe)", "日本", "well-known", "🙂"]
    for _ in range(1000):
        words = chance.choices(filler, k=chance.randrange(6))
        assert not both(" ".join(words))
        word = DISGUISES[chance.choice(list(DISGUISES))](chance.choice([*RUDE, "zorblat"]))
        words.insert(chance.randint(0, len(words)), chance.choice([word, word.upper()]))
        assert both("    ".join(words)), words


@pytest.mark.parametrize("unit", ["a", "a ", "a.", "a*", "<a", "&a", "aB", "1a", "!", "\u0301\u0323", "\ud800", "\0"])
def test_long_and_odd_texts_are_read_to_the_end(unit):
    assert hides(unit * (10_000 // len(unit)) + " the shit")


def test_the_frequencies_are_those_of_the_present_lists():
    assert json.loads(FREQUENCIES.read_bytes()) == derive(), "Run python -m ideastack_formats.moderation.derive"


def test_hidden_texts_are_in_no_group():
    texts = ["pizza", "Pizza!", "f*ck pizza", "cats", "a cat", "Scunthorpe"]
    result = ideastack.group(texts, moderate=True, model="fast")
    assert [item.text for item in result.hidden] == ["f*ck pizza"]
    assert result.labels[2] == -1
    assert result.labels[0] == result.labels[1] >= 0
