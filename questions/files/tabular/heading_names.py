"""The column headings that are recognized, in the main European languages.

The patterns match headings without case, accents, spaces or punctuation.
"""

import re
from enum import IntEnum, auto


class ColumnRole(IntEnum):
    """The kind of data in a column."""

    QUESTION = auto()
    ANSWER = auto()
    OPTION = auto()
    OPTION_LIST = auto()
    WRONG = auto()
    WRONG_LIST = auto()
    EXPLANATION = auto()
    CATEGORY = auto()
    DIFFICULTY = auto()
    LANGUAGE = auto()
    TRANSLATES = auto()
    OPTION_ORDER = auto()
    SOURCE = auto()
    TYPE = auto()
    IMAGE = auto()
    ID = auto()


_ANSWER = (
    "answer|respuesta|cevap|yanit|reponse|antwort|risposta|resposta|antwoord|odpowiedz|svar"
    "|ответ|відповідь"
)
_OPTION = (
    "option|choice|alternative|opcion|secenek|sik|choix|proposition|auswahl|opzione|scelta|opcao"
    "|alternativa|optie|keuze|opcja|alternativ|вариант|варіант"
)
_ANSWERS = "answers|respuestas|cevaplar|reponses|antworten|risposte|respostas|antwoorden|odpowiedzi"
_OPTIONS = (
    "options|choices|alternatives|opciones|secenekler|siklar|choix|propositions|optionen|opzioni"
    "|opcoes|alternativas|opties|opcje|варианты"
)
_CORRECT = (
    "correct[aeo]?|right|dogru|bonne|juste|richtige?|korrekte?|corretta|esatta|giusta|correta"
    "|certa|juiste?|goede?|poprawna|prawidłowa|ratt|правильныи|верныи|правильна"
)
_WRONG = (
    "wrong|incorrect[ae]?s?|distractors?|yanlis|mauvaises?|fausses?|falsche?|sbagliat[ae]"
    "|errat[ae]|erradas?|incorretas?|falsas?|foute?|błedn[ae]|niepoprawn[ae]|fel"
    "|неправильныи|неверныи"
)
OPTION_HEADING_PATTERN = f"{_OPTION}|{_ANSWER}"
_NOUN = f"(?:{OPTION_HEADING_PATTERN})"
_NOUNS = f"(?:{_ANSWERS}|{_OPTIONS})"
_LABEL = "#?(?P<label>[a-h0-9])"
ANSWER_HEADING_PATTERN = (
    f"(?:{_CORRECT})(?:{_NOUN}|answers|options|ans)?(?:letter|text|number|no|position|key|#)?"
    f"|{_NOUN}(?:{_CORRECT})|answer(?:key|letter|number)|{_ANSWER}"
)
EXPLANATION_HEADING_PATTERN = (
    "(?:answer)?explanation|explicacion|aciklama|explication|erklarung|spiegazione|explicacao"
    "|uitleg|wyjasnienie|forklaring|объяснение|пояснение"
)

HEADING_PATTERNS = [
    (role, re.compile(pattern))
    for role, pattern in (
        (ColumnRole.QUESTION, "questiontext|textodelapregunta|sorumetni|fragetext"),
        (
            ColumnRole.QUESTION,
            (
                "(quiz|trivia)?questions?|preguntas?|soru(lar)?|fragen?|domand[ae]|perguntas?"
                "|questao|vraag|vragen|pytani[ae]|fraga|вопрос|питання"
            ),
        ),
        (ColumnRole.QUESTION, "q|prompt|text|stem|enunciado|enonce"),
        (ColumnRole.ANSWER, ANSWER_HEADING_PATTERN),
        (ColumnRole.ANSWER, f"(correct|right)?{_NOUN}?(index|idx)(?<!^index)(?<!^idx)"),
        (ColumnRole.ANSWER, "ans|key|solution|solucion|losung|soluzione|gabarito|oplossing"),
        (ColumnRole.ANSWER, "answers"),
        (ColumnRole.OPTION, f"({_NOUN}|opt|ans){{0,2}}{_LABEL}|option|choice"),
        (ColumnRole.OPTION_LIST, f"(answer|possible|all)?{_NOUNS}"),
        (
            ColumnRole.WRONG_LIST,
            f"(?:{_WRONG}){_NOUNS}|{_NOUNS}(?:{_WRONG})|distractors|incorrectas",
        ),
        (ColumnRole.WRONG, f"(?:{_NOUN}?(?:{_WRONG})(?:{_NOUN}|{_NOUNS})?)(?:{_LABEL})?"),
        (ColumnRole.EXPLANATION, EXPLANATION_HEADING_PATTERN),
        (ColumnRole.EXPLANATION, "rationale|feedback"),
        (ColumnRole.CATEGORY, "category|categori[ae]|kategori[ae]?|категория"),
        (ColumnRole.CATEGORY, "topic|subject|theme|th?ema|konu|onderwerp|temat|тема"),
        (
            ColumnRole.DIFFICULTY,
            (
                "difficulty(level)?|dificultad|zorluk|difficult[ea]|schwierigkeit(sgrad)?"
                "|dificuldade|moeilijkheid|trudnosc|сложность"
            ),
        ),
        (ColumnRole.DIFFICULTY, "level|nivel|seviye|niveau|livello|poziom"),
        (ColumnRole.LANGUAGE, "language|lang|idioma|dil|langue|sprache|lingua|taal|jezyk|язык"),
        (ColumnRole.TRANSLATES, "translates|translationof|traduce|cevirisi"),
        (ColumnRole.OPTION_ORDER, "optionorder"),
        (ColumnRole.SOURCE, "source"),
        (ColumnRole.TYPE, "questiontype"),
        (
            ColumnRole.IMAGE,
            (
                "(question|linkto|urlde(la)?)?(image[nm]?|img|picture|pic|photo|foto(graf)?"
                "|resim|gorsel|bild|immagine|afbeelding|obraz(ek)?|изображение|картинка)"
                "(link|url|src|file(name)?|path)?"
            ),
        ),
        (ColumnRole.ID, "id"),
    )
]
"""For each role, the first pattern that matches any heading wins. A column has one role."""
