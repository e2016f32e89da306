// LINE's date and time picker, and the jump to the next scheduled firing.

import { byId } from "./dom.js";
import { act, change } from "./store.js";

let target = "";

export function askForTime(action) {
  target = action.data;
  Object.assign(byId("picked"), { value: action.initial ?? "", min: action.min ?? "" });
  byId("time-dialog").showModal();
}

export function setUpTimes() {
  byId("jump").addEventListener("click", async () => {
    const fired = await act({ kind: "jump" });
    if (fired) change({ chat: fired.in_group ? "group" : "direct" });
  });
  byId("time-dialog").addEventListener("submit", (event) => {
    event.preventDefault();
    byId("time-dialog").close();
    act({ kind: "tap", target, picked: byId("picked").value });
  });
}
