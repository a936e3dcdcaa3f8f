"""Authorization and error translation for pack and report management."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.errors import UserFacingError
from bot.core.worker_process import MAX_CPU_SECONDS, MAX_MEMORY_MIB, WorkerProcessError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_host
from bot.question_bank.packs.editor import PackViolationCode
from bot.ui.markdown import escape_markdown
from engine.game import RuleViolationError

log = logging.getLogger(__name__)


@contextmanager
def require_pack_manager(ctx: InteractionContext) -> Iterator[int]:
    """Require that the user is a host, and yield the guild ID.

    Rule violations and worker process failures in the block are re-raised as `UserFacingError`.
    """
    guild_id = ctx.require_guild_id()
    require_host(ctx)
    try:
        yield guild_id
    except RuleViolationError as violation:
        details = {name: escape_markdown(str(value)) for name, value in violation.details.items()}
        raise UserFacingError(
            _get_violation_templates()[violation.reason].format(**details)
        ) from None
    except WorkerProcessError as error:
        log.warning("Failed to process a question file of guild %d: %s", guild_id, error)
        raise UserFacingError(
            _(
                "That file needs more than {seconds} seconds or {memory} MB of memory, "
                "which is my limit. Try it in smaller parts."
            ).format(seconds=MAX_CPU_SECONDS, memory=MAX_MEMORY_MIB)
        ) from None


def _get_violation_templates() -> dict[str, str]:
    return {
        PackViolationCode.NO_SUCH_PACK: _(
            "That pack is not here, or it has changed. `/questions list` shows this server's packs."
        ),
        PackViolationCode.NO_NAME: _("Give the pack a name."),
        PackViolationCode.NAME_TAKEN: _(
            "There is already a pack called **{name}**. "
            "Give this one another name, or use `/questions replace`."
        ),
        PackViolationCode.TOO_MANY_PACKS: _(
            "A server can keep {limit} packs. Make room with `/questions delete`."
        ),
        PackViolationCode.TOO_MANY_QUESTIONS: _(
            "A server's packs can hold {limit} questions in all. "
            "Make room with `/questions delete`."
        ),
        PackViolationCode.TOO_MANY_TRANSLATIONS: _(
            "A server's packs can hold {limit} translations of the bank's questions. "
            "Make room with `/questions delete`."
        ),
        PackViolationCode.DRAFT_EXPIRED: _("This preview has expired. Please send the file again."),
        PackViolationCode.PACK_CHANGED: _(
            "That pack was replaced or deleted after this preview, so nothing was saved. "
            "Check `/questions list`, then send the file again."
        ),
        PackViolationCode.BUSY: _(
            "I am still working on this server's last file. Try again shortly."
        ),
        PackViolationCode.USER_BUSY: _("I am still working on your last file. Try again shortly."),
    }
