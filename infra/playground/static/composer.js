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
    if (event.key === "Escape") change({ quoting: null });
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  });
  text.addEventListener("paste", (event) => {
    if (!event.clipboardData.files.length) return;
    event.preventDefault();
    sendMedia([...event.clipboardData.files]);
  });
  byId("quoting").querySelector("button").addEventListener("click", () => {
    change({ quoting: null });
    text.focus();
  });
  byId("mention").addEventListener("click", () => {
    text.setRangeText(`@${page.setting.bot} `, text.selectionStart, text.selectionEnd, "end");
    page.mentioned = true;
    text.focus();
  });
  byId("sticker").addEventListener("click", () => act({ kind: "sticker" }));
  byId("member").append(...page.setting.members.map((name) => h("option", {}, name)));
  byId("member").addEventListener("change", ({ target }) => change({ member: target.value }));
  onFiles("pick-photos", "photos", sendMedia);
  onFiles("pick-files", "files", (files) => act(upload("file", files)));
}

export function drawComposer() {
  byId("group-tools").hidden = page.chat !== "group";
  if (byId("member").value !== page.member) byId("member").value = page.member;
  byId("refusal").hidden = !page.refusal;
  if (byId("refusal").textContent !== page.refusal) byId("refusal").textContent = page.refusal;
  byId("quoting").hidden = !page.quoting;
  const { name = "", text = "" } = page.quoting ?? {};
  byId("quoting").querySelector("span").textContent = `${name}: ${text}`;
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
  const [text, quoting, mention] = [box.value, page.quoting, page.mentioned];
  if (!text.trim()) return;
  box.value = "";
  page.mentioned = false;
  change({ quoting: null });
  const sent = await act({ kind: "text", text, mention, target: quoting?.id ?? "" });
  if (!sent && !box.value) {
    box.value = text;
    page.mentioned = mention;
    change({ quoting });
  }
}

function sendMedia(files) {
  const kinds = { image: "photos", video: "video" };
  const groups = Map.groupBy(files, (file) => kinds[file.type.split("/")[0]] ?? "file");
  for (const [kind, group] of groups) act(upload(kind, group));
}
