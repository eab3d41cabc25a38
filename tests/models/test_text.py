"""What is read from an answer's words, without an encoder."""

import numpy as np
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from ideastack_formats.languages import CORE_LANGUAGES
from ideastack_models.text.cleaning import clean, fold
from ideastack_models.text.frequencies import zipf_by_language
from ideastack_models.text.numbers import find_amount, may_be_numbers
from ideastack_models.text.polarity import Polarity
from ideastack_models.text.tokens import split_words
from ideastack_models.text.vocabulary import Vocabulary
from ideastack_models.text.wording import wording


def sign(pair):
    signs = Polarity(Vocabulary(pair.split(" / ")), np.arange(2)).signs(np.array([0, 1]), np.array([1, 0]))
    assert signs[0] == signs[1]
    return signs[0]


def amount(text, language):
    found = find_amount(text, split_words(text), [language])
    assert not found or any(may_be_numbers(Vocabulary([text]).unaccented, [language]))
    return found and found.value


@pytest.mark.parametrize(
    "pair",
    [
        *("too easy / very difficult", "muy fácil / demasiado difícil", "fácil demais / muito difícil"),
        *("zu leicht / zu schwer", "trop facile / trop dur", "te makkelijk / te moeilijk", "for lett / for vanskelig"),
        *("more homework / no more homework", "homework / no homework", "more hot meals / fewer hot meals"),
        *("clear / not clear", "I like maths / I don't like maths", "longer breaks / the breaks are too long"),
    ],
)
def test_the_lists_tell_opposites_apart(pair):
    assert sign(pair) == -1


@pytest.mark.parametrize(
    "pair", ["too hard / not easy", "no homework / ban homework", "a warmer room / the room is too cold"]
)
def test_the_lists_know_what_leans_one_way(pair):
    assert sign(pair) == 1


@pytest.mark.parametrize(
    "pair",
    [
        *("meetings / too many meetings", "free coffee / coffee at no cost", "hot chips / fries"),
        *("a small corner shop / a big box of toy cars", "valuable / invaluable", "t-shirt / shirt"),
    ],
)
def test_the_lists_say_nothing_of_others(pair):
    assert sign(pair) == 0


@pytest.mark.parametrize("language", [*CORE_LANGUAGES, "it", "pl", "tr", "id"])
@given(number=st.integers(0, 999_999))
def test_a_number_is_read_back_as_it_was_spelt(language, number):
    number = number if language in ("en", "de", "tr") else number % 100  # The others join larger ones irregularly.
    assert amount(RbnfEngine.for_language(language).format_number(number).text, language) == str(number)


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        *[("1,000", "en", "1000"), ("1.000", "de", "1000"), ("12 000 kr", "no", "12000"), ("1,5", "de", "1.5")],
        *[("a million", "en", "1000000"), ("3 mil", "pt", "3000"), ("10k", "en", "10000"), ("0.125", "en", "0.125")],
        *[("9:30", "en", "9:30"), ("-5", "en", "-5"), ("2-3 hours", "en", "2-3"), ("fire", "no", "4")],
        *[("fire", "en", None), ("tennis", "en", None), ("seven", "xx", None)],
    ],
)
def test_an_amount_is_read_in_the_rooms_language(text, language, value):
    assert amount(text, language) == value


@pytest.mark.parametrize(
    ("texts", "slips"),
    [
        (["the dolphin", "my dolfin", "a giraffe", "your jiraffe"], {"dolfin": "dolphin", "jiraffe": "giraffe"}),
        (["la biblioteca", "la bibloteca"], {"bibloteca": "biblioteca"}),
        (["Iceland", "Ireland", "desert", "dessert", "horse", "house", "helpful", "unhelpful"], {}),
    ],
)
def test_a_slip_is_a_rare_word_beside_a_common_one(texts, slips):
    assert Vocabulary(texts).slips == slips


@pytest.mark.parametrize(("word", "language"), [("giraffe", "en"), ("Straße", "de"), ("więcej", "pl")])
def test_the_table_of_frequencies_says_what_wordfreq_does(word, language):
    assert zipf_by_language(word)[language] == pytest.approx(wordfreq.zipf_frequency(word, language), abs=0.02)
    assert zipf_by_language(word * 3) == {}


def test_a_rooms_languages_are_found():
    assert Vocabulary(["mehr Pausen", "weniger Hausaufgaben", "besseres Essen"]).languages == ["de"]
    assert set(Vocabulary(["we want longer breaks", "queremos más tiempo libre"]).languages) == {"en", "es"}
    assert Vocabulary(["sdfsdfsdf"]).languages == []


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('<p dir="ltr">more <b>examples</b><br></p>', "more examples"),
        ("&lt;p&gt;caf&eacute;&nbsp;&#38; t&#xE9;&lt;/p&gt;", "café & té"),
        ("**pizza**", "pizza"),
        *[(text, text) for text in ("List<String>", "a <b and c> d", "black&notes", "<div>", "2 * 3 * 4", "__init__")],
    ],
)
def test_markup_is_not_read_and_text_that_only_looks_like_it_is(text, read):
    assert clean(text) == read


def test_turkish_capitals_are_duplicates():
    assert fold(clean("SIKICI")) == fold(clean("sıkıcı"))
    assert fold(clean("İLGİNÇ")) == fold(clean("İlginç")) == fold(clean("ilginç"))


def test_no_word_is_replaced_and_a_phones_capital_is_dropped():
    assert [wording(text) for text in ("castor oil", "Zorro", "Ardilla", "Eichhörnchen", "seven")] == [
        *("castor oil", "zorro", "ardilla", "Eichhörnchen", "seven")
    ]


def test_an_echo_of_the_prompt_is_not_read_unless_it_makes_a_choice():
    assert wording("my favourite animal is a horse", "What is your favourite animal?") == "my a horse"
    assert wording("green tea please", "Green tea or black coffee?") == "green tea please"
    assert "not" in wording("I do not own a bike", "Why do you not cycle?")
