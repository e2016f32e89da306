// The rich menu that `fanline setup --menu` installs. LINE shows it in 1:1 chats only.

import { actionElement } from "./actions.js";
import { byId, h } from "./dom.js";
import { page } from "./store.js";

const percent = (part, whole) => `${(100 * part) / whole}%`;

export function setUpRichMenu() {
  const { size, areas } = page.setting.menu;
  const buttons = areas.map(({ bounds, action }) => {
    const button = actionElement(action, h("span.unseen", {}, action.label));
    Object.assign(button.style, {
      left: percent(bounds.x, size.width),
      top: percent(bounds.y, size.height),
      width: percent(bounds.width, size.width),
      height: percent(bounds.height, size.height),
    });
    return button;
  });
  byId("rich-menu").append(h("img", { src: "/menu.png", alt: "", ...size }), ...buttons);
  byId("open-menu").addEventListener("click", ({ currentTarget }) => {
    currentTarget.ariaExpanded = currentTarget.ariaExpanded !== "true";
    drawRichMenu();
  });
}

export function drawRichMenu() {
  const toggle = byId("open-menu");
  toggle.hidden = page.chat === "group";
  byId("rich-menu").hidden = toggle.hidden || toggle.ariaExpanded !== "true";
}
