// The body of each kind of message.

import { link } from "./actions.js";
import { h } from "./dom.js";
import { flex } from "./flex.js";
import { bytes } from "./format.js";

const LINK = /(https?:\/\/[!#-;=?-~]*[\w/=#-])/;
const lang = "zh-Hant-TW";

export function excerpt(message) {
  return message.text ?? message.altText ?? message.fileName ?? message.title ?? `[${message.type}]`;
}

export function body({ id, message }, quoted) {
  const src = `/media/${id}`;
  switch (message.type) {
    case "text":
      return h("div.bubble", { lang }, quoted && quotation(quoted), h("p", {}, words(message)));
    case "flex":
      return h("div.flex", { lang }, flex(message));
    case "image":
      return h("img.photo", { src, alt: "Photo" });
    case "video":
      return h("video.photo", { src, controls: "", "aria-label": "Video" });
    case "audio":
      return h("audio", { src, controls: "", "aria-label": "Voice note" });
    case "file":
      return attachment("📄", message.fileName, bytes(message.fileSize));
    case "location":
      return attachment("📍", message.title ?? "Location", `${message.latitude}, ${message.longitude}`);
    default:
      return h("div.sticker", { role: "img", "aria-label": "Sticker" }, "🐻");
  }
}

function words({ text, mention }) {
  const at = mention ? text.indexOf(mention) : -1;
  if (at < 0) return linked(text);
  const [before, after] = [text.slice(0, at), text.slice(at + mention.length)];
  return [...linked(before), h("span.mention", {}, mention), ...linked(after)];
}

const linked = (text) => text.split(LINK).map((piece, n) => (n % 2 ? link(piece, piece) : piece));

const quotation = ({ name, text }) => h("blockquote", {}, h("b", {}, name), h("span", {}, text));

function attachment(symbol, title, note) {
  return h(
    "div.bubble.attachment",
    { lang },
    h("span", { "aria-hidden": true }, symbol),
    h("p", {}, title, h("small", {}, note)),
  );
}
