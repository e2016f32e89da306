import { get } from "./api.js";
import { drawChat, setUpChat } from "./chat.js";
import { drawComposer, setUpComposer } from "./composer.js";
import { byId, h, redraw } from "./dom.js";
import { setUpExamples } from "./examples.js";
import { setUpKeyboard } from "./keyboard.js";
import { setUpPlaces } from "./places.js";
import { drawRichMenu, setUpRichMenu } from "./rich-menu.js";
import { keepAcrossReloads } from "./saved.js";
import { page, start } from "./store.js";
import { drawSwitches, setUpSwitches } from "./switches.js";
import { setUpTimes } from "./times.js";
import { drawTrace, setUpTrace } from "./trace.js";
import { setUpVoice } from "./voice.js";

function drawBanner({ offline, model }) {
  const [name, more] = offline
    ? ["The offline model is answering.", " It is only rules. Set GEMINI_API_KEY in .env for Gemini."]
    : ["Gemini is answering.", ` ${model}, billed to your key.`];
  byId("model").classList.toggle("live", !offline);
  byId("model").replaceChildren(h("strong", {}, name), more);
}

function drawProblems(problems) {
  redraw(byId("problems"), problems, () =>
    problems.map((problem) =>
      h(
        "section.card",
        {},
        h("h2", {}, `The ${problem.function} function does not start`),
        h("pre", { tabindex: 0 }, problem.text),
      ),
    ),
  );
}

function draw() {
  byId("connection").hidden = page.connected;
  byId("error").hidden = !page.error;
  redraw(byId("error"), page.error, () => page.error);
  if (!page.state) return;
  drawProblems(page.state.problems);
  drawComposer();
  drawRichMenu();
  drawChat();
  drawSwitches();
  drawTrace();
}

page.setting = await get("/api/setting");
page.member = page.setting.operator;
keepAcrossReloads();
drawBanner(page.setting);
byId("zone").textContent = `${page.setting.zone} time`;
for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
setUpChat();
setUpKeyboard();
setUpComposer();
setUpPlaces();
setUpTimes();
setUpRichMenu();
setUpVoice();
setUpSwitches();
setUpTrace();
await start(draw);
await setUpExamples();
