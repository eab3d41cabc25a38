"""What is read from an answer's words, without an encoder."""

import pytest

from ideastack_models.text.numbers import compare_amounts, in_digits
from ideastack_models.text.overlap import shared_words
from ideastack_models.text.prompt_echo import gist
from ideastack_models.wording.lexicon import words_of
from ideastack_models.wording.nouns import in_english
from ideastack_models.wording.polarity import polarity


def sign(one, other):
    words = [words_of(one), words_of(other)]
    signs = polarity(words, shared_words(words))
    compare_amounts(words, signs)
    assert signs[0, 1] == signs[1, 0]
    return signs[0, 1]


@pytest.mark.parametrize(
    "pair",
    [
        *("too easy / very difficult", "muy fácil / demasiado difícil", "fácil demais / muito difícil"),
        *("zu leicht / zu schwer", "trop facile / trop dur", "te makkelijk / te moeilijk", "for lett / for vanskelig"),
        *("more homework / no more homework", "more homework / ban assignments", "homework / no homework"),
        *("more hot meals / fewer hot meals", "clear / not clear", "relevant / irrelevant", "2 hours / five hours"),
        "the maths test on Friday was too long / the maths test was too short",
        "the course moved too quickly for people new to code / the course moved too slowly for people new to code",
    ],
)
def test_opposites_are_told_apart(pair):
    assert sign(*pair.split(" / ")) == -1


@pytest.mark.parametrize(
    "pair",
    [
        *("too hard / not easy", "no homework / ban homework", "meetings / too many meetings", "2 hours / two hours"),
        *(
            "free coffee / coffee at no cost",
            "irrelevant / not relevant",
            "a small corner shop / a big box of toy cars",
        ),
        *("hot chips / fries", "to swim / en swim"),
    ],
)
def test_others_are_not(pair):
    assert sign(*pair.split(" / ")) >= 0


@pytest.mark.parametrize(
    ("text", "read"),
    [
        *[("Seven!", "7"), ("forty-two", "42"), ("treinta y cinco", "35"), ("vinte e três", "23")],
        *[("einundzwanzig", "21"), ("vingt et un", "21"), ("tweeëntwintig", "22"), ("tjueto", "22")],
        *[("fire", "fire"), ("one piece", "one piece")],
    ],
)
def test_a_number_in_words_is_read_as_digits(text, read):
    assert in_digits(text) == read


def test_a_noun_is_read_in_english_only_where_it_has_little_context():
    assert in_english("Eichhörnchen") == in_english("ardillas") == "squirrel"
    assert in_english("das Eichhörnchen im Garten") == "das Eichhörnchen im Garten"


def test_an_echo_of_the_prompt_is_not_read_unless_it_makes_a_choice():
    assert gist("my favourite animal is a horse", "What is your favourite animal?").endswith("horse")
    assert "favourite" not in gist("my favourite animal is a horse", "What is your favourite animal?")
    assert gist("green tea please", "Green tea or black coffee?") == "green tea please"
