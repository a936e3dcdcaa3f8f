"""Names of test strategies, in a module that the CLI can import cheaply."""

from enum import StrEnum


class StrategyName(StrEnum):
    """The strategy of the project under test."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    DEVELOP = "develop"
    RUSH = "rush"
    BOOST = "boost"
    NO = "no"
    HOARD = "hoard"
    REVOKE = "revoke"
    AMPLIFY = "amplify"
    BROAD = "broad"
    NO_DEALS = "no-deals"
    NO_ESPIONAGE = "no-espionage"
    SUGGEST = "suggest"
    HOLIDAY = "holiday"
    QUITTER = "quitter"
