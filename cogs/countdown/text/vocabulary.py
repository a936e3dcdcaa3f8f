"""Translations of the built-in attribute and invention names."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from bot.i18n.translation import (
    DEFAULT_LANGUAGE,
    _,
    current_language,
    pgettext,
    translate_word_list,
    use_language,
)
from engine.countdown.model.default_names import ENGLISH_VOCABULARY, Vocabulary
from engine.countdown.model.enums import Design
from engine.countdown.model.public_state import (
    Attribute,
    AttributeSource,
    Doomsday,
    Impediment,
    Innovation,
    Material,
    Proposal,
    PublicState,
)

type _Named = Attribute | Doomsday | Impediment | Material | Innovation | Design

_translations_by_vocabulary: dict[tuple[tuple[str, ...], ...], dict[str, str]] = {}


class _NameLocalizer(NamedTuple):
    """Translates one game's built-in names to one language."""

    translations: dict[str, str]
    taken_names: set[str]

    def localize_name[T: _Named](self, named: T) -> T:
        """Return `named` with its translated name, unless that is missing or taken in the game."""
        name = self.translations.get(named.name)
        return replace(named, name=name) if name and name not in self.taken_names else named


def build_vocabulary(language: str) -> Vocabulary | None:
    """Return the name vocabulary in `language`, or None for the default language."""
    if language == DEFAULT_LANGUAGE:
        return None
    with use_language(language):
        return Vocabulary(
            attributes=translate_word_list(ENGLISH_VOCABULARY.attributes),
            challenges={kind: _(name) for kind, name in ENGLISH_VOCABULARY.challenges.items()},
            stems=translate_word_list(ENGLISH_VOCABULARY.stems),
            substances=translate_word_list(ENGLISH_VOCABULARY.substances),
            qualities=translate_word_list(ENGLISH_VOCABULARY.qualities),
            devices={
                effect: translate_word_list(device_names)
                for effect, device_names in ENGLISH_VOCABULARY.devices.items()
            },
            innovation=pgettext("an innovation's name", "{quality} {device}"),
        )


def localize_names(public_state: PublicState) -> PublicState:
    """Return `public_state` with its built-in names in the current language, for display.

    It is returned itself if it is in that language already.
    """
    target = build_vocabulary(current_language.get())
    if not (localizer := _create_localizer(public_state, target)):
        return public_state
    localize = localizer.localize_name

    def localize_proposal(proposal: Proposal) -> Proposal:
        return replace(proposal, design=localize(proposal.design))

    return replace(
        public_state,
        vocabulary=target,
        attributes=[
            localize(attribute) if attribute.origin is AttributeSource.RANDOM else attribute
            for attribute in public_state.attributes
        ],
        doomsday=public_state.doomsday and localize(public_state.doomsday),
        impediment=public_state.impediment and localize(public_state.impediment),
        materials={key: localize(value) for key, value in public_state.materials.items()},
        innovations={key: localize(value) for key, value in public_state.innovations.items()},
        proposals={key: localize_proposal(value) for key, value in public_state.proposals.items()},
        vote_results=[
            replace(result, proposal=localize_proposal(result.proposal))
            for result in public_state.vote_results
        ],
    )


def localize_design(public_state: PublicState, design: Design) -> Design:
    """Return `design` with a built-in name of the untranslated `public_state` translated."""
    localizer = _create_localizer(public_state, build_vocabulary(current_language.get()))
    return localizer.localize_name(design) if localizer else design


def _create_localizer(
    public_state: PublicState, target: Vocabulary | None
) -> _NameLocalizer | None:
    """Return the localizer to `target` (None for English), or None if the game uses `target`."""
    source, target = public_state.effective_vocabulary, target or ENGLISH_VOCABULARY
    if source.attributes == target.attributes:
        return None
    taken_names = {
        *public_state.list_invention_names(),
        *(attribute.name for attribute in public_state.attributes),
    }
    return _NameLocalizer(_get_translations(source, target), taken_names)


def _get_translations(source: Vocabulary, target: Vocabulary) -> dict[str, str]:
    """Return {name that `source` generates: the corresponding name of `target`}."""
    key = (source.attributes, target.attributes)
    if key not in _translations_by_vocabulary:
        # Word lists correspond by index only if their translation kept their length.
        _translations_by_vocabulary[key] = {
            source_name: target_name
            for source_names, target_names in zip(
                _list_names(source), _list_names(target), strict=True
            )
            if len(source_names) == len(target_names)
            for source_name, target_name in zip(source_names, target_names, strict=True)
        }
    return _translations_by_vocabulary[key]


def _list_names(vocabulary: Vocabulary) -> list[list[str]]:
    """Return every name that `vocabulary` generates, in one list for each kind."""
    return [
        list(vocabulary.attributes),
        [vocabulary.challenges[kind] for kind in ENGLISH_VOCABULARY.challenges],
        list(map("".join, product(vocabulary.stems, vocabulary.substances))),
        *(
            [
                vocabulary.innovation.format(quality=quality, device=device)
                for quality, device in product(vocabulary.qualities, vocabulary.devices[effect])
            ]
            for effect in ENGLISH_VOCABULARY.devices
        ),
    ]
