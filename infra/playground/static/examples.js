// One click for each agent.

import { get } from "./api.js";
import { byId, h } from "./dom.js";
import { act, change, page } from "./store.js";
import { upload } from "./uploads.js";
import { askForVoice } from "./voice.js";

// The functions may fetch this address, whichever name the page was opened by.
const SAMPLES = `http://127.0.0.1:${location.port || 80}/samples`;

const filled = (text = "") => text.replaceAll("{samples}", SAMPLES);

export async function setUpExamples() {
  const examples = await get("/samples/examples.json");
  byId("examples").append(
    ...examples.map((example) =>
      h(
        "button",
        { title: `${example.agent} agent\n${filled(example.text)}`, onclick: () => run(example) },
        example.name + (example.online ? " ↗" : ""),
      ),
    ),
  );
}

function run(example) {
  document.querySelector(".phone").scrollIntoView({ block: "nearest" });
  if (example.script) return playInGroup(example.script);
  if (example.shared) return quoteInGroup(example);
  if (example.text) return say(filled(example.text));
  change({ chat: "direct", quoting: null }); // In a group the bot leaves media alone.
  if (example.record) return askForVoice();
  if (example.photo) return act(photograph(example.photo).then((file) => upload("photos", [file])));
  return act(upload("file", [new File([example.lines.join("\n")], example.file)]));
}

function say(text, target = "") {
  const call = page.chat === "group" ? `@${page.setting.bot} ` : "";
  return act({ kind: "text", text: call + text, mention: true, target });
}

async function quoteInGroup({ shared, text }) {
  const { members, operator } = page.setting;
  change({ chat: "group", member: operator, quoting: null });
  const member = members.find((name) => name !== operator);
  const sent = await act({ kind: "text", member, text: filled(shared) });
  if (sent) say(text, sent.message);
}

// Each member waits until the bot has dealt with the line before, as people would.
async function playInGroup(script) {
  change({ chat: "group", member: page.setting.operator, quoting: null });
  for (const [member, text] of script) {
    const sent = await act({ kind: "text", chat: "group", member, text });
    if (!sent) return;
    const ended = (turn) => turn.id === sent.turn && turn.state !== "running";
    for (let waits = 0; waits < 300 && !page.state.turns.some(ended); waits++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

// LINE sends photos as JPEG, so the drawing is turned into one.
async function photograph(src) {
  const image = h("img", { src });
  await image.decode();
  const canvas = h("canvas", { width: image.naturalWidth, height: image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  return new File([blob], "menu.jpg");
}
