// The body of each kind of message.

import { link } from "./actions.js";
import { h } from "./dom.js";
import { flex } from "./flex.js";
import { bytes } from "./format.js";

const lang = "zh-Hant-TW";

export function excerpt(message) {
  return message.text ?? message.altText ?? message.fileName ?? message.title ?? `[${message.type}]`;
}

export function body({ id, message, pieces }, quoted) {
  const made = message.originalContentUrl && new URL(message.originalContentUrl).pathname;
  const src = made || `/media/${id}`;
  switch (message.type) {
    case "text":
      return h("div.bubble", { lang }, quoted && quotation(quoted), h("p", {}, words(pieces, message.mention)));
    case "flex":
      return h("div.flex", { lang }, flex(message));
    case "image":
      if (made) return h("a.picture", { href: src, target: "_blank" }, h("img", { src, alt: "Picture" }));
      return h("img.photo", { src, alt: "Photo" });
    case "video":
      return h("video.photo", { src, controls: "", "aria-label": "Video" });
    case "audio":
      return h("audio", { src, controls: "", "aria-label": made ? "Speech" : "Voice note" });
    case "file":
      return attachment("📄", message.fileName, bytes(message.fileSize));
    case "location":
      return attachment("📍", message.title ?? "Location", `${message.latitude}, ${message.longitude}`);
    default:
      return h("div.sticker", { role: "img", "aria-label": "Sticker" }, "🐻");
  }
}

// The server has cut the text at its links, so that the page and the bot agree on where they end.
function words(pieces, mention) {
  return pieces.flatMap(([text, url]) => (url ? link(url, text) : highlighted(text, mention)));
}

function highlighted(text, mention) {
  const at = mention ? text.indexOf(mention) : -1;
  if (at < 0) return text;
  return [text.slice(0, at), h("span.mention", {}, mention), text.slice(at + mention.length)];
}

const quotation = ({ name, text }) => h("blockquote", {}, h("b", {}, name), h("span", {}, text));

function attachment(symbol, title, note) {
  return h(
    "div.bubble.attachment",
    { lang },
    h("span", { "aria-hidden": true }, symbol),
    h("p", {}, title, h("small", {}, note)),
  );
}
