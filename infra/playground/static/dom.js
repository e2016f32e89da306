// Elements are only ever built here, from nodes and strings, so no text is parsed as HTML.

export const byId = (id) => document.getElementById(id);

// `h("p.note", {title: "x", onclick}, "text", child)`. Empty children are left out.
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const drawn = new WeakMap();

// Rebuilds only when `data` has changed, so that polling disturbs no focus, click or selection.
export function redraw(parent, data, build) {
  const signature = JSON.stringify(data);
  if (drawn.get(parent) === signature) return false;
  drawn.set(parent, signature);
  parent.replaceChildren(...[build()].flat().filter(Boolean));
  return true;
}

// One child for each item, kept from one call to the next by the item's id.
export function reconcile(parent, items, create, update) {
  const wanted = new Set(items.map((item) => item.id));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (wanted.has(child.dataset.id)) kept.set(child.dataset.id, child);
    else child.remove();
  }
  items.forEach((item, index) => {
    const child = kept.get(item.id) ?? create(item);
    child.dataset.id = item.id;
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    update(child, item);
  });
}
