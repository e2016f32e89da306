// What survives a reload of the tab: the draft, and whom it is from and for.

import { byId } from "./dom.js";
import { page } from "./store.js";

const KEY = "fanline";

export function keepAcrossReloads() {
  const { draft = "", ...choices } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  Object.assign(page, choices);
  byId("text").value ||= draft;
  addEventListener("pagehide", () => {
    const { chat, member, quoting, editing, mentioned } = page;
    const saved = { chat, member, quoting, editing, mentioned, draft: byId("text").value };
    sessionStorage.setItem(KEY, JSON.stringify(saved));
  });
}
