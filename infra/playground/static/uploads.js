// From files in the browser to actions.

import { h } from "./dom.js";
import { bytes } from "./format.js";

// In Base64 this still fits the server's limit, and it is well past the bot's own.
const MAX_BYTES = 60e6;

export async function upload(kind, files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error(`The playground takes up to ${bytes(MAX_BYTES)} at a time.`);
  }
  const timed = kind === "audio" || kind === "video";
  const read = async (file) => ({
    name: file.name,
    data: await base64(file),
    seconds: timed ? await duration(file) : 0,
  });
  return { kind, uploads: await Promise.all(files.map(read)) };
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

// Zero if the browser cannot tell. LINE does not always give a duration either.
function duration(file) {
  return new Promise((resolve) => {
    const src = URL.createObjectURL(file);
    const done = ({ target }) => {
      URL.revokeObjectURL(src);
      resolve(Number.isFinite(target.duration) ? target.duration : 0);
    };
    h("video", { onloadedmetadata: done, onerror: done, preload: "metadata", src });
  });
}
