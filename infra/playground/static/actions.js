// LINE's action objects, as things to click.

import { byId, h } from "./dom.js";
import { askForPlace } from "./places.js";
import { act } from "./store.js";
import { askForTime } from "./times.js";

const OPENS = /^(https?|tel|line):/i;

export function link(url, ...children) {
  if (!OPENS.test(url)) return h("span", {}, ...children);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

export function actionElement(action, ...children) {
  if (action.type === "uri") return link(action.uri, ...children);
  return h("button", { onclick: () => perform(action) }, ...children);
}

function perform(action) {
  switch (action.type) {
    case "postback":
      return act({ kind: "tap", target: action.data, text: action.displayText ?? "" });
    case "datetimepicker":
      return askForTime(action);
    case "message":
      return act({ kind: "text", text: action.text });
    case "location":
      return askForPlace();
    default: // The camera and the camera roll.
      return byId("photos").click();
  }
}
