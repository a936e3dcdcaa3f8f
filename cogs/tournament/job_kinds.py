"""The stored names of the tournament's outbox jobs."""

# Jobs of a night.
ANNOUNCE_JOB = "tournament.announce"
NOTIFY_PROMOTED_JOB = "tournament.notify_promoted"
REMIND_JOB = "tournament.remind"
ANNOUNCE_END_JOB = "tournament.announce_end"
SYNC_EVENT_JOB = "tournament.sync_event"
OPEN_ROUND_JOB = "tournament.open_round"
UNSEAT_JOB = "tournament.unseat"
CHECK_TABLES_JOB = "tournament.check_tables"

# Jobs of a table's trivia game.
SYNC_TABLE_JOB = "tournament.sync_table"
RESTOCK_TABLE_JOB = "tournament.restock_table"
