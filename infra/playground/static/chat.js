// The list of messages, the quick replies and the loading animation.

import { actionElement } from "./actions.js";
import { edit, writeAnew } from "./composer.js";
import { byId, h, reconcile, redraw } from "./dom.js";
import { dateAndTime, timeOfDay } from "./format.js";
import { setTabStops } from "./keyboard.js";
import { body, excerpt } from "./messages.js";
import { act, change, page, select } from "./store.js";

const NEAR_END_PX = 60;
let following = true;
let newest = "";

export function setUpChat() {
  for (const button of document.querySelectorAll("[data-chat]")) {
    button.addEventListener("click", () => change({ chat: button.dataset.chat, quoting: null }));
  }
  byId("arrive").addEventListener("click", () => act({ kind: "arrive" }));
  const scroller = byId("scroller");
  let lastTop = 0;
  scroller.addEventListener("scroll", () => {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following = true;
    else if (scrollTop < lastTop) following = false;
    lastTop = scrollTop;
  });
  // Photos load, and quick replies take room, after the message is drawn.
  const sizes = new ResizeObserver(follow);
  for (const id of ["scroller", "messages", "loading"]) sizes.observe(byId(id));
}

export function drawChat() {
  const { bot, group, members } = page.setting;
  const { entries, loading } = page.state.chats[page.chat];
  // What is quoted or edited may be in the other chat, or from before the server restarted.
  const about = page.editing ?? page.quoting;
  if (about && !entries.some(({ id }) => id === about.id)) return writeAnew();
  const inGroup = page.chat === "group";
  byId("chat-title").textContent = inGroup ? `${group} (${members.length + 1})` : bot;
  for (const button of document.querySelectorAll("[data-chat]")) {
    button.setAttribute("aria-pressed", button.dataset.chat === page.chat);
  }
  byId("empty").hidden = entries.length > 0;
  byId("arrive").textContent = inGroup ? `Invite ${bot}` : `Add ${bot} as a friend`;
  byId("loading").hidden = !loading;
  drawEntries(entries);
  setTabStops();
  drawQuickReplies(entries.findLast((entry) => entry.message.type !== "refused"));
  const own = `${page.chat} ${entries.findLast((entry) => entry.member)?.id}`;
  if (own !== newest) following = true;
  newest = own;
  follow();
}

function follow() {
  if (following) byId("scroller").scrollTop = byId("scroller").scrollHeight;
}

function drawEntries(entries) {
  const me = page.chat === "group" ? page.member : page.setting.operator;
  const all = new Map(entries.map((entry) => [entry.id, entry]));
  const items = entries.map((entry, index) => {
    const before = entries[index - 1];
    const { quotes } = entry.message;
    return {
      id: entry.id,
      entry,
      mine: entry.member === me,
      leads: before?.member !== entry.member || before.at !== entry.at,
      quoted: quotes ? quotation(all.get(quotes)) : null,
    };
  });
  reconcile(
    byId("messages"),
    items,
    () => h("div.entry", { tabindex: -1 }),
    (element, item) => {
      redraw(element, item, () => drawEntry(item));
      element.classList.toggle("traced", Boolean(page.turn) && item.entry.turn === page.turn);
    },
  );
}

function quotation(entry) {
  if (!entry?.is_message) return { name: "", text: "This message is unavailable." };
  return { name: entry.member || page.setting.bot, text: excerpt(entry.message) };
}

function drawEntry({ entry, mine, leads, quoted }) {
  const { type, text } = entry.message;
  if (type === "notice" || type === "refused") return h(`p.system.${type}`, {}, text);
  const name = entry.member || page.setting.bot;
  const named = leads && !mine && page.chat === "group";
  return h(
    `div.message.${mine ? "mine" : "theirs"}.${entry.member ? "person" : "bot"}.is-${type}`,
    {},
    !mine && h("div.avatar", { "aria-hidden": true }, leads && avatar(entry.member)),
    h(
      "div.said",
      {},
      h(`div.name.${named ? "" : "unseen"}`, {}, name),
      h("div.line", {}, body(entry, quoted), aside(entry, mine)),
    ),
  );
}

function avatar(member) {
  if (!member) return h("img", { src: "/static/icon.svg", alt: "" });
  return h(`span.tint-${page.setting.members.indexOf(member)}`, {}, member.at(-1));
}

function aside(entry, mine) {
  const quote = () => {
    writeAnew();
    change({ quoting: { id: entry.id, ...quotation(entry) } });
    byId("text").focus();
  };
  const unsend = () => {
    byId("text").focus(); // The button is about to go.
    act({ kind: "unsend", target: entry.id });
  };
  const trace = () => {
    select(entry.turn);
    byId("trace").scrollIntoView({ block: "nearest" });
  };
  // LINE tells a bot of no other edits.
  const editable = entry.is_message && mine && page.chat === "group" && entry.message.type === "text";
  return h(
    "div.aside",
    {},
    entry.message.edited && h("b", {}, "edited"),
    entry.via === "push" && h("b", {}, "push"),
    h("time", { title: dateAndTime(entry.at) }, timeOfDay(entry.at)),
    h(
      "div.menu",
      {},
      entry.turn && h("button", { onclick: trace }, "Trace"),
      entry.is_message && h("button", { onclick: quote }, "Quote"),
      editable && h("button", { onclick: () => edit(entry) }, "Edit"),
      entry.is_message && mine && h("button", { onclick: unsend }, "Unsend"),
    ),
  );
}

// As in LINE, they belong to the last message, and go once anyone posts another.
function drawQuickReplies(last) {
  const items = last?.message.quickReply?.items ?? [];
  const hadFocus = byId("quick").contains(document.activeElement);
  const changed = redraw(byId("quick"), items, () =>
    items.map(({ action }) => actionElement(action, action.label)),
  );
  if (changed && hadFocus) byId("text").focus();
}
