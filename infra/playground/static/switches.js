// The trouble switches.

import { post } from "./api.js";
import { byId, h } from "./dom.js";
import { change, inOrder, page, refresh } from "./store.js";

const switches = (setting) => [
  ["twice", "Deliver twice", "Every event and message repeats."],
  ["kill", "Kill an agent mid-step", "Once in each turn."],
  ["slow", "Slow the model", `Past the window, cut to ${setting.short_window} s.`],
  ["busy", "Model answers 429", "To every call."],
  ["no_quota", "Empty the push quota", "Try it with a slow model."],
];

let unconfirmed = 0;

export function setUpSwitches() {
  byId("switches").append(
    ...switches(page.setting).map(([name, label, hint]) =>
      h(
        "label",
        {},
        h("input", { type: "checkbox", role: "switch", name, onchange: flip }),
        h("span", {}, label),
        h("small", {}, hint),
      ),
    ),
  );
}

export function drawSwitches() {
  byId("pushes").textContent = `${page.state.pushes_left} pushes left`;
  if (unconfirmed) return; // The state in hand may be from before the flip.
  for (const input of byId("switches").querySelectorAll("input")) {
    input.checked = page.state.trouble[input.name];
  }
}

async function flip({ target: { name, checked } }) {
  unconfirmed += 1;
  try {
    await inOrder(() => post("/api/trouble", { name, on: checked }));
    page.state.trouble[name] = checked;
  } catch (error) {
    change({ refusal: error.message });
  }
  unconfirmed -= 1;
  refresh();
}
