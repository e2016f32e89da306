// Tab stops at one message only, so a long chat is quick to pass. The arrow keys choose which.

import { byId } from "./dom.js";

const CONTROLS = "a, button, audio, video, .cards";

export function setUpKeyboard() {
  const [scroller, messages] = [byId("scroller"), byId("messages")];
  scroller.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return byId("text").focus();
    if (event.target.matches("audio, video")) return; // There the arrows set the volume.
    const current = event.target.closest(".entry");
    const next = {
      ArrowUp: current ? current.previousElementSibling : messages.lastElementChild,
      ArrowDown: current ? current.nextElementSibling : messages.lastElementChild,
      Home: messages.firstElementChild,
      End: messages.lastElementChild,
    }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  document.addEventListener("focusin", setTabStops);
}

// The message that has the focus, or else the newest.
export function setTabStops() {
  const messages = byId("messages");
  const current = document.activeElement?.closest(".entry") ?? messages.lastElementChild;
  for (const control of messages.querySelectorAll(CONTROLS)) {
    const index = current.contains(control) && !control.matches(".cards") ? "0" : "-1";
    if (control.getAttribute("tabindex") !== index) control.setAttribute("tabindex", index);
  }
}
