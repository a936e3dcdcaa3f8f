"""Component routes of the settings screens."""

from bot.interactions.route import Route

OPEN_USER_SETTINGS = Route("settings.mine")
"""Opens the user's settings in an ephemeral message, in a guild or a DM."""
SHOW_USER_SETTINGS = Route("settings.mine.back")
SELECT_USER_LANGUAGE = Route("settings.mine.language")
SET_DMS = Route("settings.mine.dms")
SET_SUBSCRIPTION = Route("settings.mine.news")
RETRY_DMS = Route("settings.mine.retry_dms")
OPEN_TIME_MODAL = Route("settings.mine.edit_time")
SUBMIT_TIME_MODAL = Route("settings.mine.save_time")
SELECT_USER_ZONE = Route("settings.mine.zone")

SHOW_GUILD_SETTINGS = Route("settings.server")
OPEN_SECTION_MODAL = Route("settings.server.edit")
SUBMIT_SECTION_MODAL = Route("settings.server.save")
SELECT_GUILD_ZONE = Route("settings.server.zone")
CHECK_CHANNEL = Route("settings.server.check")
TEST_CHANNEL = Route("settings.server.test")
