"""Markdown attribution for question sources."""

from collections.abc import Collection

from bot.i18n.translation import _
from engine.trivia.model.question import Question, Source

# The angle brackets suppress Discord's link previews.
LICENSE_LINK = "[CC BY-SA 4.0](<https://creativecommons.org/licenses/by-sa/4.0/>)"
OPENTDB_LINK = "[Open Trivia Database](<https://opentdb.com>)"
OPENTRIVIAQA_LINK = "[OpenTriviaQA](<https://github.com/uberspot/OpenTriviaQA>)"


def format_question_attribution(question: Question, language: str) -> str:
    """Return the attribution of `question` as it is shown in `language`."""
    is_translated = question.get_translation(language) is not question.original
    return format_attribution(question.source, translated=is_translated)


def format_attribution(source: Source, *, translated: bool) -> str:
    """Return the attribution of `source`, noting if the text is `translated`."""
    attribution = format_source(source)
    return _("{credit}, translated").format(credit=attribution) if translated else attribution


def format_attributions(sources: Collection[Source]) -> str:
    """Join the attributions of `sources` into one line."""
    return " · ".join(format_source(source) for source in Source if source in sources)


def format_source(source: Source) -> str:
    """Return the name of `source`, with links to it and its license if it has them."""
    match source:
        case Source.BUNDLED:
            return _("Model-written")
        case Source.OPENTDB:
            return f"{OPENTDB_LINK}, {LICENSE_LINK}"
        case Source.OPENTRIVIAQA:
            return f"{OPENTRIVIAQA_LINK}, {LICENSE_LINK}"
        case Source.PACK:
            return _("From a host's own questions")
