// Flex messages: bubbles, carousels and the components that the simulator accepts.

import { actionElement } from "./actions.js";
import { h } from "./dom.js";

const WIDTHS = { nano: 120, micro: 160, deca: 220, hecto: 241, kilo: 260, mega: 300, giga: 340 };
const FONTS = { xxs: 11, xs: 12, sm: 14, md: 16, lg: 19, xl: 22, xxl: 27, "3xl": 32 };
const GAPS = { none: 0, xs: 2, sm: 4, md: 8, lg: 12, xl: 16, xxl: 20 };

const pixels = (table, value) => (value in table ? `${table[value]}px` : value);

export function flex({ contents, altText }) {
  const bubbles = contents.type === "carousel" ? contents.contents : [contents];
  return h("div.cards", { role: "group", "aria-label": altText }, bubbles.map(bubble));
}

function bubble(node) {
  const blocks = ["header", "hero", "body", "footer"].filter((name) => node[name]);
  return h(
    "div.flex-bubble",
    { style: { width: pixels(WIDTHS, node.size ?? "mega") } },
    blocks.map((name) => h(`div.flex-${name}`, {}, component(node[name]))),
  );
}

function component(node) {
  const drawn = draw(node);
  const element = node.action ? actionElement(node.action, drawn) : drawn;
  if (node.action) element.classList.add("flex-action");
  if (node.margin) element.style.marginTop = pixels(GAPS, node.margin);
  if (node.flex !== undefined) element.style.flex = node.flex ? `${node.flex} 1 0` : "none";
  return element;
}

function draw(node) {
  const children = (node.contents ?? []).map(component);
  switch (node.type) {
    case "box": {
      const style = { gap: pixels(GAPS, node.spacing), backgroundColor: node.backgroundColor };
      return h(`div.flex-box.${node.layout}`, { style }, children);
    }
    case "text":
    case "span":
      return text(node, children);
    case "button":
      return h(`span.flex-button.${node.style === "primary" ? "filled" : ""}`, {}, node.action.label);
    case "separator":
      return h("hr");
    case "filler":
      return h("div", { style: { flex: 1 } });
    default: // An image or an icon. The page loads nothing from elsewhere.
      return h("div.flex-image", { title: node.url }, node.type);
  }
}

function text(node, children) {
  const style = {
    color: node.color,
    fontSize: pixels(FONTS, node.size),
    fontWeight: node.weight,
    textAlign: node.align,
  };
  const selector = node.type === "span" ? "span" : `div.flex-text.${node.wrap ? "wrap" : ""}`;
  return h(selector, { style }, children.length ? children : node.text);
}
