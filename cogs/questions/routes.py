"""Component routes of the question screens."""

from bot.interactions.route import Route

SAVE_DRAFT = Route("questions.save")
CANCEL_DRAFT = Route("questions.cancel")
SET_ENCODING = Route("questions.encoding")
SET_KEY_CONVENTION = Route("questions.key")
OPEN_COLUMNS = Route("questions.columns")
SUBMIT_COLUMNS = Route("questions.set_columns")
LIST_PACKS = Route("questions.list")
OPEN_PACK = Route("questions.open")
EXPORT_PACK = Route("questions.export")
CONFIRM_DELETION = Route("questions.ask_delete")
DELETE_PACK = Route("questions.delete")
TEMPLATE = Route("questions.template")

REPORT = Route("questions.report")
REPORTED = Route("questions.reported")
RETIRE = Route("questions.retire")
DISMISS = Route("questions.dismiss")
RETIRED = Route("questions.retired")
RESTORE = Route("questions.restore")
