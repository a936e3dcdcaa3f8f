"""The engine's default names, by translator comment, for `bot.i18n.catalog_updater` to extract."""

from engine.countdown.model.default_names import ENGLISH_VOCABULARY

WORD_LISTS = {
    "Attributes that chance picks. Keep at least as many.": ENGLISH_VOCABULARY.attributes,
    "The start of a material's one-word name.": ENGLISH_VOCABULARY.stems,
    "The end of a material's one-word name.": ENGLISH_VOCABULARY.substances,
    "An innovation's {quality}. Each must agree with every {device}.": ENGLISH_VOCABULARY.qualities,
    **{
        f"An innovation's {{device}}, for the effect {effect}.": devices
        for effect, devices in ENGLISH_VOCABULARY.devices.items()
    },
}
