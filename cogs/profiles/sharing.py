"""The checks for posting a result or a leaderboard in a channel."""

from bot.core.errors import UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import (
    can_write_in_channel,
    format_allowed_channels,
    is_allowed_channel,
    is_moderator,
)
from bot.interactions.quotas import PUBLIC_POSTS


def require_can_share(ctx: InteractionContext) -> None:
    """Consume the user's quota, or raise `UserFacingError` if they may not post in the channel.

    A button works even in a channel in which its user cannot write.
    """
    if not can_write_in_channel(ctx):
        raise UserFacingError(
            _("You cannot write in this channel. Try again in one where you can.")
        )
    if not (is_allowed_channel(ctx) or is_moderator(ctx)):
        message = _("On this server, results are posted in {channels}.")
        raise UserFacingError(message.format(channels=format_allowed_channels(ctx)))
    ctx.consume_quota(PUBLIC_POSTS)
