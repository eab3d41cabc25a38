"""What people call their columns."""

import re

from ideastack_formats.tables.cells import folded

_ANSWER = (
    r"answers?|responses?|texts?|ideas?|reviews?|tags?|keywords?|verbatims?|antwort(?:en)?|ideen?|réponses?|idées?"
    r"|texte|respuestas?|respostas?|texto|rispost[ae]|testo|antwoord(?:en)?|tekst|svar|odpowied(?:ź|zi)|ответы?|текст"
    r"|回答|答案|응답|답변|תשובה|الإجابة"
)
_OTHER = (
    r"comments?|feedback|suggestions?|questions?|notes?|remarks?|words?|items?|messages?|descriptions?|titles?|topics?"
    r"|category|labels?|values?|contents?|sentences?|phrases?|reasons?|score|rating|age|kommentare?|commentaires?"
    r"|comentarios?|frage|column|qi?d?"
)
_PERSON = r"(?:(?:first|last|full|user|nick|sur|your|recipient (?:first|last)) ?)?name|nom|nombre|nome|naam|имя|author"
_PERSON += r"|student|player|participant|respondent|user"
_RECORD = (
    r"(?:.* )?id|(?:response|respondent|collector|user)id|#|no\.?|nr\.?|index|row|unnamed: \d+|e-?mail(?: address)?"
    r"|timestamp|(?:start|end|recorded|completion|submitted) ?(?:date|time|at)|date|datum|time|ip ?address|status"
    r"|progress|finished|duration \(in seconds\)|distribution ?channel|user ?language|location ?l\w+itude"
)


def _matches(words: str, name: str) -> bool:
    return len(name) < 80 and re.fullmatch(rf"(?:{words}) ?\d*:?", folded(name)) is not None


def names_answers(name: str) -> bool:
    return _matches(rf"(?:(?:your|free|open|open-ended|answer|response|review)[ -])?(?:{_ANSWER})", name)


def names_people(name: str) -> bool:
    return _matches(_PERSON, name)


def names_bookkeeping(name: str) -> bool:
    """Ids, times and the like, which a survey tool adds to each row."""
    return _matches(_RECORD, name)


def is_heading(name: str) -> bool:
    return names_answers(name) or names_people(name) or names_bookkeeping(name) or _matches(_OTHER, name)


def is_question(name: str) -> bool:
    return name.endswith(("?", "？", "؟"))
