// What the playground adds to SimCord's preview: channel tabs, a first hint and live timestamps.

const $ = (selector) => document.querySelector(selector);
const nativeFetch = window.fetch;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

const channelTabs = createElement("nav", { id: "channel-tabs" });
const hint = createElement("div", { id: "hint" });
const composer = $("#channel-composer-input");
const commandError = createElement("p", { id: "command-error", role: "alert", hidden: true });
let renderedNavigation = "";
let priorityChannelId;
let locale = "en-US";
let clickFinished = Promise.resolve();

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

async function openChannel(channelId) {
  await nativeFetch("/api/action", {
    method: "POST",
    headers: { "X-Simcord-Capability": location.hash.slice(1) },
    body: JSON.stringify({ kind: "open_channel", channel_id: channelId }),
  });
  $("#refresh").click();
}

function runCommand(command) {
  $(".command-context-close")?.click();
  composer.value = command;
  composer.dispatchEvent(new Event("input", { bubbles: true }));
  composer.form.requestSubmit();
}

function buildTab(channel) {
  const label = createElement("span", {}, channel.name);
  const button = createElement("button", { onclick: () => openChannel(channel.id) }, label);
  button.ariaCurrent = channel.current;
  button.classList.toggle("unread", channel.unread);
  if (channel.pingCount) button.append(createElement("b", {}, channel.pingCount));
  return button;
}

function renderNavigation(navigation) {
  if (renderedNavigation === JSON.stringify(navigation)) return;
  renderedNavigation = JSON.stringify(navigation);
  channelTabs.replaceChildren(...navigation.channels.map(buildTab));
  scrollToPriorityTab(navigation.channels);
  commandError.textContent = navigation.unknownCommand;
  const commands = navigation.commands.map((name) =>
    createElement("button", { onclick: () => runCommand(`/${name}`) }, `/${name}`));
  hint.replaceChildren(createElement("p", {}, navigation.hint), ...commands);
}

// A tournament has more threads than fit: show the tab with a ping, or else the current one.
function scrollToPriorityTab(channels) {
  const channel = channels.find(({ pingCount }) => pingCount) ?? channels.find(({ current }) => current);
  if (channel?.id === priorityChannelId) return;
  priorityChannelId = channel?.id;
  channelTabs.children[channels.indexOf(channel)]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function updateTimestamps() {
  const format = new Intl.RelativeTimeFormat(locale);
  for (const time of document.querySelectorAll('time[data-style="R"]')) {
    const seconds = Math.ceil((Date.parse(time.dateTime) - Date.now()) / 1000);
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
    const text = format.format(Math.round(seconds / size), unit);
    if (time.textContent !== text) time.textContent = text;
  }
}

// A render replaces the buttons, so one between pointerdown and click would drop the click.
addEventListener("pointerdown", () => {
  clickFinished = new Promise((resolve) => {
    for (const eventName of ["click", "pointercancel"]) addEventListener(eventName, resolve, { once: true });
    setTimeout(resolve, 1500);
  });
}, true);

window.fetch = async (path, options) => {
  const response = await nativeFetch(path, options);
  if (response.ok && ["/api/state", "/api/pages"].includes(path)) {
    const state = await response.clone().json();
    await clickFinished;
    locale = state.profile.locale;
    renderNavigation(state.playground);
    response.json = async () => state;
  }
  return response;
};

// Mentions and links lead where they would in Discord.
addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a")?.href.match(/^https:\/\/discord\.com\/channels\/[^/]+\/(\d+)/);
  if (link) {
    event.preventDefault();
    openChannel(link[1]);
  } else if (target.matches(".mention")) openChannel(target.dataset.id);
  else if (target.matches(".command-mention")) runCommand(target.textContent);
});

composer.addEventListener("unknowncommand", () => { commandError.hidden = false; });
composer.addEventListener("input", () => { commandError.hidden = true; });

composer.form.prepend(commandError);
$("#preview-shell").prepend(channelTabs);
$("#channel-empty").replaceChildren(hint);
new MutationObserver(updateTimestamps).observe($("#channel-message-list"), { childList: true, subtree: true });
setInterval(updateTimestamps, 250);
