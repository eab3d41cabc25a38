"""Long format: a table with a row for each question that a respondent answered."""

from collections import Counter

from ideastack_formats.problems import IdeastackError
from ideastack_formats.tables.cells import quoted
from ideastack_formats.tables.choices import ask, matching
from ideastack_formats.tables.kinds import WORDS, column_kind
from ideastack_formats.tables.names import is_question, names_questions, names_respondents
from ideastack_formats.tables.table import SAMPLED_CELLS, Table


def choose_question(table: Table, wanted: str | None) -> list[int]:
    """Narrow the table to one question's rows if it has several. Returns the columns that say which is which."""
    filled = [at for at in range(table.width) if table.text(table.body[0], at)]
    others = [at for at in filled if at != table.column] if table.width > 1 else []
    likely = [at for at in others if _lists_questions(table, at)]
    likely = likely or [at for at in others if _comes_once_each(table, at)][:1]
    columns = {at: rows for at in likely if (rows := _rows_by_question(table, at))}
    if columns:
        table.questions = max(columns.values(), key=lambda rows: sum(map(len, rows)))  # The wording, not its id.
    if wanted == "0" or not (columns or wanted):
        return list(columns)
    if not columns:
        raise IdeastackError("No column lists several questions. Choose no question", field="question")
    names = list(table.questions)
    found = matching(wanted, [[name] for name in names]) if wanted else []
    if len(found) != 1:
        reason = f"No question reads {quoted(wanted)}" if wanted else "The rows answer several questions"
        raise ask("question", reason, map(quoted, names), len(names))
    table.question, table.prompt = found[0], names[found[0]]
    return list(columns)


def _lists_questions(table: Table, column: int) -> bool:
    """By its name, or by a question among texts that recur."""
    recurring = _recurring(table.samples(column))
    return any(map(names_questions, table.labels[column])) or any(map(is_question, recurring))


def _comes_once_each(table: Table, column: int) -> bool:
    """Whether the first column's respondents recur, and each has every text of this column at most once."""
    if column in (0, table.width - 1) or not any(map(names_respondents, table.labels[0])):
        return False
    respondents, texts = ([table.text(row, at) for row in table.body[:SAMPLED_CELLS]] for at in (0, column))
    once = len(set(zip(respondents, texts, strict=True))) == len(texts)
    return once and column_kind(texts) in (WORDS, "code", "numbered") and all(map(_recurring, (respondents, texts)))


def _recurring(texts: list[str]) -> list[str]:
    """The texts that recur, if most do."""
    counts = Counter(texts)
    recurring = [text for text, count in counts.items() if count > 1]
    return recurring if 2 * len(recurring) > len(counts) else []


def _rows_by_question(table: Table, column: int) -> dict[str, list[int]]:
    """Nothing, unless there are several questions and they recur."""
    questions: dict[str, list[int]] = {}
    question = ""
    for row in table.body:
        question = table.text(row, column) or question  # A merged cell has its text in the first row only.
        questions.setdefault(question, []).append(row)
    return questions if 1 < len(questions) <= 2 * len(table.body) / 3 else {}
