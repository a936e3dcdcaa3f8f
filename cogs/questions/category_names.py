"""Translations of the standard category names."""

from bot.i18n.translation import N_, _

CATEGORY_LABELS = frozenset(
    {
        N_("General Knowledge"),
        N_("AI and the Singularity"),
        N_("Science & Nature"),
        N_("Geography"),
        N_("History"),
        N_("Film"),
        N_("Television"),
        N_("Music"),
        N_("Books"),
        N_("Art"),
        N_("Mythology"),
        N_("Sports"),
        N_("Animals"),
        N_("Computers"),
        N_("Mathematics"),
        N_("Video Games"),
        N_("Board Games"),
        N_("Vehicles"),
        N_("Japanese Anime & Manga"),
        N_("Cartoon & Animations"),
        N_("Comics"),
        N_("Musicals & Theatres"),
        N_("Celebrities"),
        N_("Politics"),
        N_("Gadgets"),
    }
)


def translate_category(category: str) -> str:
    """Translate a standard `category`; return a custom one unchanged.

    Custom names are user input, so escape the result before using it in markdown.
    """
    return _(category) if category in CATEGORY_LABELS else category
