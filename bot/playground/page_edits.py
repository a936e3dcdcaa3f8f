"""Text replacements in the files of SimCord's preview, applied as they are served."""

_IS_CLOSED = '(key.startsWith("message:") && dropdown?.key !== key)'
_SCROLL_TO_BOTTOM = "ui.timeline.scrollTop = ui.timeline.scrollHeight - ui.timeline.clientHeight;"
_ON_SUBMIT = 'form.addEventListener("submit", (event) => {'
_DRAFT_TYPED_COMMAND = "draftTypedCommand(event, { input, catalog, catalogState, select, drafts });"
_ON_OPTION_FOCUS = 'const current = String(field.value || "");'
PAGE_EDITS = {
    "/": [
        ("SimCord Preview", "Singularity playground"),
        ("</head>", '<link rel="stylesheet" href="/playground.css"></head>'),
        ("<script ", '<script type="module" src="/playground.js"></script><script '),
    ],
    # Timestamps take the reader's zone and can be found to tick; mentions carry their ID.
    "/text.js": [
        ('options.timezone || "UTC"', "undefined"),
        ("parent.append(time);", "time.dataset.style = style; parent.append(time);"),
        ('token.label || ""));', 'token.label || "")); target.lastChild.dataset.id = token.id;'),
    ],
    # The view goes to the end at once and stays there, however quickly redraws follow each other.
    "/timeline.js": [
        ('policy: "target", targetId', 'policy: "bottom", targetId'),
        ("return pendingMedia;", "reconcileScrollIntent(); return pendingMedia;"),
        # An image that loads before the scroll event fires is not the user scrolling up.
        (_SCROLL_TO_BOTTOM, f"{_SCROLL_TO_BOTTOM} state.bottomScrollTop = ui.timeline.scrollTop;"),
        ('<= 1 ? "bottom"', '<= 1 || ui.timeline.scrollTop === state.bottomScrollTop ? "bottom"'),
    ],
    # A closed select shows the bot's values, not the last selection, which can be repeated.
    "/selects.js": [
        ("draftValue(key) === undefined", f"draftValue(key) === undefined || {_IS_CLOSED}"),
        # A multi-select's footer counts the selection instead of naming SimCord.
        ('"SimCord selection draft actions"', '"Selection"'),
        ('"SimCord selection draft"', "`${selected.length} / ${maximum}`"),
        # Discord shows no selection count under a modal's select.
        ('guidance.hidden = scope.startsWith("message") && ', "guidance.hidden = "),
    ],
    "/select-drafts.js": [
        (
            "if (!drafts.has(key))",
            f"const {{dropdown}} = state; if (!drafts.has(key) || {_IS_CLOSED})",
        ),
        ("&& changed)", "&& (changed || !dropdown.multi))"),
    ],
    "/commands.js": [
        # Send runs a command typed in full.
        (
            "import { createListbox }",
            'import { draftTypedCommand } from "./typed-command.js"; import { createListbox }',
        ),
        (_ON_SUBMIT, f"{_ON_SUBMIT} if (!draft && canOpen()) {_DRAFT_TYPED_COMMAND}"),
        # SimCord reports a command that the bot refused as failed, and would keep its draft.
        ('receipt?.settlement === "settled" &&', 'receipt?.dispatch === "dispatched" &&'),
        # Discord requests autocomplete choices as soon as an empty option has the focus.
        (_ON_OPTION_FOCUS, f'{_ON_OPTION_FOCUS} if (!current) queryAutocomplete(option, "");'),
        ('"No options match"', 'autocomplete.state === "loading" ? "…" : "No options match"'),
    ],
}
