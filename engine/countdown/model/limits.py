"""Fixed size and time limits. Values that affect balance are in `BalanceConfig`."""

HOUR_SECONDS = 3600
DAY_SECONDS = 24 * HOUR_SECONDS

MAX_PEOPLE = 12
MAX_PROJECTS = 20
MAX_ATTRIBUTES = 9
MAX_PAST_ATTRIBUTES = 200

MAX_NAME_LENGTH = 64
MAX_DESCRIPTION_LENGTH = 200
MAX_MESSAGE_LENGTH = 200
"""The limit on the note of an offer or a revocation."""
MAX_PRIVATE_MESSAGE_LENGTH = 300
MAX_MESSAGES_PER_TURN = 50
"""The limit on the private messages, notes included, that one project sends."""
MAX_CONVERSATION_RECIPIENTS = 3
MAX_TRUCE_TURNS = 10
MAX_AWAY_TURNS = 21

MAX_QUEUE_LENGTH = 10
MAX_REPETITIONS = 99
MAX_UNDO_STEPS = 10
MAX_RESEARCH = 12
"""The limit on one project's unfinished research, queued or not."""
MAX_MATERIALS = 150
MAX_INNOVATIONS = 150
MAX_REJECTED_INNOVATIONS = 15
"""The rejections after which a project can design no more innovations. All are stored."""
MAX_POWER = 9
MAX_LINKED_MATERIALS = 3
MAX_EFFECTS = 3
MAX_LEVEL = 5
MAX_STOCK = 9_999

MAX_OFFERS = 20
"""The limit, per project, on each of: deal offers, license offers and unpaid loans."""
MAX_DEAL_MATERIALS = 5
"""The limit on distinct materials on one side of a deal."""
MAX_TERM_TURNS = 60
"""The maximum duration of a loan or a fixed-term license."""

MIN_TURN_SECONDS = 120
MAX_TURNS = 365
MAX_START_DELAY_SECONDS = 3 * DAY_SECONDS
SIGN_UP_TIMEOUT_SECONDS = 7 * DAY_SECONDS
PRACTICE_IDLE_TIMEOUT_SECONDS = 7 * DAY_SECONDS
MAX_EXTENSION_SECONDS = 7 * DAY_SECONDS
READY_GRACE_SECONDS = 10
"""Seconds between the last Ready and an early turn, when several people play."""
ABSENT_AFTER_TURNS = 3
DESERTED_AFTER_TURNS = 7
VOTING_TURNS = 2
MIDNIGHT_SECONDS = 60
"""The Doomsday Clock's value at midnight. It counts seconds after 11:59:00."""

MAX_VOTE_RESULTS = 40
MAX_SPY_REPORTS = 8
MAX_STORED_MESSAGES = 10
MAX_PENDING_ENTRIES = 40
