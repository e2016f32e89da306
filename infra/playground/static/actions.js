// LINE's action objects, as things to click.

import { byId, h } from "./dom.js";
import { askForPlace } from "./places.js";
import { act } from "./store.js";
import { askForTime } from "./times.js";

const OPENS = /^(https?|tel|line):/i;
const DOUBLE_CLICK = { ms: 1500, px: 5 };
let lastClick = null;

export function link(url, ...children) {
  if (!OPENS.test(url)) return h("span", {}, ...children);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

export function actionElement(action, ...children) {
  if (action.type === "uri") return link(action.uri, ...children);
  return h("button", { onclick: (event) => isStray(event) || perform(action) }, ...children);
}

// An answer can scroll another button under the pointer between the halves of a double click.
function isStray({ currentTarget: button, detail, clientX: x, clientY: y, timeStamp: at }) {
  const last = lastClick;
  const stray =
    detail > 0 && // A key press has no position.
    last !== null &&
    last.button !== button &&
    at - last.at < DOUBLE_CLICK.ms &&
    Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK.px;
  if (!stray) lastClick = { button, x, y, at };
  return stray;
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
