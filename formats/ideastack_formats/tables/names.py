"""The usual names of columns. docs/files.md lists them."""

import re

from ideastack_formats.tables.cells import folded

_ANSWERS = (
    r"(?:(?:your|free|open|open-ended|answer|response|review)[ -])?(?:answer|response|text|idea|review|tag|keyword"
    r"|verbatim|antwort(?:en)?|ideen?|réponse|idée|texte|respuesta|resposta|texto|rispost[ae]|testo|antwoord(?:en)?"
    r"|tekst|svar|odpowied(?:ź|zi)|ответы?|текст|回答|答案|응답|답변|תשובה|الإجابة)s?"
)
_RESPONDENTS = (
    r"(?:(?:first|last|full|user|nick|sur|your|recipient (?:first|last)) ?)?name|nom|nombre|nome|naam|имя|author"
    r"|student|participant|respondent|user|player|team|class|department|(?:.* |response|respondent|user)?id|#"
    r"|e-?mail(?: address)?|timestamp|status|distribution ?channel|user ?language"
)
_QUESTIONS = r"(?:question|prompt|variable|frage|pregunta|pergunta|domanda|vraag|вопрос)(?: ?(?:id|number|text|title))?"
_OTHERS = (
    r"(?:comment|feedback|suggestion|note|word|item|message|description|title|topic|category|label|value|content"
    r"|sentence|reason|score|rating|age|kommentare?|commentaire|comentario|column)s?|q(?:id)?\d[\d. ]*"
)


def _matches(words: str, name: str) -> bool:
    return len(name) < 80 and re.fullmatch(rf"(?:{words}) ?\d*:?", folded(name)) is not None


def names_answers(name: str) -> bool:
    return _matches(_ANSWERS, name)


def names_respondents(name: str) -> bool:
    """Whether the column says who answered, or is a survey tool's record of it."""
    return _matches(_RESPONDENTS, name)


def names_questions(name: str) -> bool:
    return _matches(_QUESTIONS, name)


def is_usual_name(name: str) -> bool:
    return _matches(f"{_ANSWERS}|{_RESPONDENTS}|{_QUESTIONS}|{_OTHERS}", name)


def is_question(text: str) -> bool:
    """As a form would word it, which is not in lower case."""
    return text.endswith(("?", "？", "؟", ":")) and not text[0].islower()
