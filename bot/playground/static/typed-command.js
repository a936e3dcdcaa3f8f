// Parses a command typed in full, such as "/countdown create length:month hour:7".

/** Returns the catalog entry that `text` invokes and its raw option values by name, or null. */
export function parseCommand(text, entries) {
  const line = text.trim().slice(1).replace(/\s+/g, " ");
  const entry = entries.find(({ invocation }) => `${line} `.toLowerCase().startsWith(`${invocation} `));
  if (!entry) return null;
  const argumentText = line.slice(entry.invocation.length);
  if (!entry.options.length) return argumentText ? null : { entry, values: new Map() };

  const names = entry.options.map(({ name }) => name);
  const [positional, ...pairs] = argumentText.split(new RegExp(` (${names.join("|")}):`, "i"));
  if (positional) pairs.unshift(names[0], positional);
  const values = new Map();
  for (let index = 0; index < pairs.length; index += 2) {
    const option = entry.options.find(({ name }) => name === pairs[index].toLowerCase());
    values.set(option.name, parseValue(option, pairs[index + 1].trim()));
  }
  return { entry, values };
}

function parseValue(option, text) {
  const lowercase = text.toLowerCase();
  if (option.type === "boolean" && ["true", "false"].includes(lowercase)) return lowercase === "true";
  const choice = option.choices?.find(({ name, value }) =>
    [name, String(value)].some((spelling) => spelling.toLowerCase() === lowercase));
  return choice ? String(choice.value) : text;
}

/**
 * Turns the text of `input` into a draft of SimCord's command picker when `event` submits it.
 * Text that starts with "/" and invokes no command stays in `input`: it is never posted as chat.
 */
export function draftTypedCommand(event, { input, catalog, catalogState, select, drafts }) {
  if (!input.value.trimStart().startsWith("/")) return;
  const command = parseCommand(input.value, catalog?.entries ?? []);
  if (command) {
    select(command.entry);
    for (const [name, raw] of command.values) {
      drafts.add(name);
      drafts.value(name, { raw });
    }
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  if (catalogState === "loading") setTimeout(() => input.form.requestSubmit(), 100);
  else input.dispatchEvent(new Event("unknowncommand"));
}
