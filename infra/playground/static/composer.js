// The message box and the buttons under it.

import { byId, h } from "./dom.js";
import { act, change, page } from "./store.js";
import { upload } from "./uploads.js";

export function setUpComposer() {
  const text = byId("text");
  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  text.addEventListener("keydown", (event) => {
    // In an input method, Enter picks a character. Safari tells so only by this key code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") writeAnew();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  });
  text.addEventListener("paste", (event) => {
    const files = [...event.clipboardData.files];
    // Text that came with the files goes into the box, unless it is only their names.
    const lines = event.clipboardData.getData("text/plain").trim().split(/[\r\n]+/);
    if (lines.every((line) => files.some(({ name }) => line.endsWith(name)))) event.preventDefault();
    sendMedia(files);
  });
  byId("quoting").querySelector("button").addEventListener("click", () => {
    writeAnew();
    text.focus();
  });
  byId("mention").addEventListener("click", () => {
    text.setRangeText(`@${page.setting.bot} `, text.selectionStart, text.selectionEnd, "end");
    page.mentioned = true;
    text.focus();
  });
  byId("sticker").addEventListener("click", () => act({ kind: "sticker" }));
  byId("member").append(...page.setting.members.map((name) => h("option", {}, name)));
  byId("member").addEventListener("change", ({ target }) => {
    if (page.editing) writeAnew();
    change({ member: target.value });
  });
  onFiles("pick-photos", "photos", sendMedia);
  onFiles("pick-files", "files", (files) => act(upload("file", files)));
}

export function drawComposer() {
  byId("group-tools").hidden = page.chat !== "group";
  if (byId("member").value !== page.member) byId("member").value = page.member;
  byId("refusal").hidden = !page.refusal;
  if (byId("refusal").textContent !== page.refusal) byId("refusal").textContent = page.refusal;
  const about = page.editing ?? page.quoting;
  const { name = "Editing", text = "" } = about ?? {};
  byId("quoting").hidden = !about;
  byId("quoting").querySelector("span").textContent = `${name}: ${text}`;
  byId("quoting").querySelector("button").ariaLabel = page.editing ? "Do not edit" : "Do not quote";
}

// The message's words take the box. What was being written comes back afterwards.
export function edit({ id, message: { text, mention } }) {
  writeAnew();
  const draft = { text: byId("text").value, mentioned: page.mentioned };
  byId("text").value = text;
  change({ editing: { id, text, draft }, mentioned: Boolean(mention) });
  byId("text").focus();
}

// Stops quoting or editing.
export function writeAnew() {
  if (page.editing) {
    byId("text").value = page.editing.draft.text;
    page.mentioned = page.editing.draft.mentioned;
  }
  change({ quoting: null, editing: null });
}

export function onFiles(buttonId, inputId, take) {
  const input = byId(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // Or choosing the same file again would be no change.
    if (files.length) take(files);
  });
}

async function send() {
  const box = byId("text");
  const [text, { quoting, editing, mentioned: mention }] = [box.value, page];
  if (!text.trim()) return;
  box.value = "";
  page.mentioned = false;
  writeAnew();
  const target = (editing ?? quoting)?.id ?? "";
  const sent = await act({ kind: editing ? "edit" : "text", text, mention, target });
  if (!sent && !box.value) {
    box.value = text;
    page.mentioned = mention;
    change({ quoting, editing });
  }
}

function sendMedia(files) {
  const kinds = { image: "photos", video: "video" };
  const groups = Map.groupBy(files, (file) => kinds[file.type.split("/")[0]] ?? "file");
  for (const [kind, group] of groups) act(upload(kind, group));
}
