"""The standard categories: the Open Trivia Database's without prefixes, plus one."""

from engine.trivia.model.question import Question

BUNDLED_CATEGORIES = {
    "general-knowledge": "General Knowledge",
    "ai-and-the-singularity": "AI and the Singularity",
    "science-and-nature": "Science & Nature",
    "geography": "Geography",
    "history": "History",
    "film": "Film",
    "television": "Television",
    "music": "Music",
    "books": "Books",
    "art": "Art",
    "mythology": "Mythology",
    "sports": "Sports",
    "animals": "Animals",
    "computers": "Computers",
    "mathematics": "Mathematics",
    "video-games": "Video Games",
    "board-games": "Board Games",
    "vehicles": "Vehicles",
}
"""The bundled bank's category names, keyed by file stem."""

STANDARD_CATEGORIES = (
    *BUNDLED_CATEGORIES.values(),
    "Japanese Anime & Manga",
    "Cartoon & Animations",
    "Comics",
    "Musicals & Theatres",
    "Celebrities",
    "Politics",
    "Gadgets",
)

_CATEGORIES_BY_ALIAS = {
    (prefix + name).casefold(): name
    for name in STANDARD_CATEGORIES
    for prefix in ("", "Entertainment: ", "Science: ")
}


def normalize_category(question: Question) -> Question:
    """Return `question` with its category's standard name, if the category is known."""
    category = _CATEGORIES_BY_ALIAS.get(question.category.casefold(), question.category)
    if category == question.category:
        return question
    return question.model_copy(update={"category": category})
