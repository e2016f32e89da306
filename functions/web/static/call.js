// The call's page. functions/web/call/relay.py lists the messages.
import { Sound } from "./call-sound.js";

const $ = (id) => document.getElementById(id);
const words = JSON.parse($("call").dataset.words);
const LABELS = { idle: "again", connecting: "hang_up", free: "hang_up", waiting: "hold", held: "release" };
const CONNECT_MS = 30000;

let state = "idle";
let sound, socket, timer, wakeLock;
let captions = new Map();

function enter(next) {
  state = $("call").dataset.state = next;
  $("control").textContent = words[LABELS[next]];
  $("before").hidden = next !== "idle";
  $("typing").hidden = !isOn();
  $("hang-up").hidden = !holdsToTalk();
}

const holdsToTalk = () => state === "waiting" || state === "held";
const isOn = () => state === "free" || holdsToTalk();
const send = (message) => socket.send(JSON.stringify(message));

function say(text, trouble = false) {
  $("status").textContent = text;
  $("status").classList.toggle("trouble", trouble);
}

async function start() {
  sound?.hush();
  enter("connecting");
  say(words.connecting);
  captions = new Map();
  let own;
  try {
    own = sound = new Sound((speaking) => isOn() && say(speaking ? words.speaking : words.listening));
    await own.listen(onFrame, () => end(words.no_microphone, true));
  } catch (error) {
    if (own?.closing) return;
    const cause = error.name === "NotAllowedError" ? words.refused : words.no_microphone;
    return end(/\bLine\//.test(navigator.userAgent) ? words.in_line : cause, true);
  }
  if (own.closing) return; // Hung up while the browser was asking.
  const address = new URL($("hold").checked ? "socket?hold=1" : "socket", location.href);
  socket = new WebSocket(address.href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => (typeof data === "string" ? receive(JSON.parse(data)) : sound.play(data));
  socket.onclose = () => end(words.dropped, true);
  timer = setInterval(socket.onclose, CONNECT_MS);
  wakeLock = navigator.wakeLock?.request("screen").catch(() => {});
}

function end(text, trouble = false) {
  clearInterval(timer);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  enter("idle");
  sound?.close();
  wakeLock?.then((lock) => lock?.release());
  $("left").textContent = "";
  $("control").style.removeProperty("--level");
  say(text, trouble);
}

function hangUp() {
  sound.hush();
  end(words.over);
}

function onFrame(samples) {
  if (state !== "free" && state !== "held") return;
  socket.send(samples);
  $("control").style.setProperty("--level", Math.sqrt(Math.max(0, ...samples) / 32768).toFixed(1));
}

function receive(message) {
  switch (message.type) {
    case "ready":
      enter($("hold").checked ? "waiting" : "free");
      say(words.listening);
      return countDown(Date.now() + message.seconds * 1000);
    case "caption":
      return caption(message);
    case "interrupted":
      return sound.hush();
    case "working":
      return say(words.working);
    case "result":
      return show(message);
    case "ended":
      if (message.cause === "call.erased") {
        sound.hush();
        $("lines").replaceChildren();
      }
      return end(message.text, true);
  }
}

function countDown(endsAt) {
  const tick = () => {
    const seconds = Math.max(Math.round((endsAt - Date.now()) / 1000), 0);
    $("left").textContent = `${words.left} ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (Date.now() > endsAt + CONNECT_MS) end(words.dropped, true);
  };
  clearInterval(timer);
  timer = setInterval(tick, 1000);
  tick();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function caption({ who, number, text }) {
  const key = `${who} ${number}`;
  if (!captions.has(key)) captions.set(key, $("lines").appendChild(element("p", { className: who })));
  captions.get(key).textContent = text;
  $("lines").scrollTop = $("lines").scrollHeight;
}

function show({ blocks }) {
  const parts = blocks.flatMap(({ text, choices }) => [element("p", {}, text), ...choices.map(button)]);
  $("lines").append(element("section", { className: "result" }, ...parts));
  $("lines").scrollTop = $("lines").scrollHeight;
}

function button({ label, tap, url }) {
  if (url) return element("a", { className: "button", href: url, target: "_blank", rel: "noreferrer" }, label);
  const onclick = async ({ target }) => {
    target.disabled = true;
    if (isOn()) return send({ type: "tap", data: tap });
    try {
      const response = await fetch("tap", { method: "POST", body: new URLSearchParams({ data: tap }) });
      show(await response.json());
    } catch {
      target.disabled = false;
      say(words.unsure, true);
    }
  };
  return element("button", { onclick }, label);
}

function press() {
  if (state !== "waiting") return;
  enter("held");
  sound.hush();
  send({ type: "press" });
}

function release() {
  if (state !== "held") return;
  enter("waiting");
  $("control").style.removeProperty("--level");
  send({ type: "release" });
}

// Letting go also counts as a click, which must not dial again if the call ended meanwhile.
let pressedIn = "idle";
const isActivation = (event) => !event.repeat && (!event.key || event.key === " " || event.key === "Enter");
const control = $("control");
control.onpointerdown = control.onkeydown = (event) => {
  if (!isActivation(event)) return;
  pressedIn = state;
  if (event.pointerId !== undefined) control.setPointerCapture(event.pointerId);
  press();
};
control.onpointerup = control.onpointercancel = control.onkeyup = control.onblur = release;
control.oncontextmenu = (event) => event.preventDefault();
control.onclick = () => {
  const wasHeld = pressedIn === "waiting";
  pressedIn = "idle";
  if (wasHeld || holdsToTalk()) return;
  if (state === "idle") start();
  else hangUp();
};
$("hang-up").onclick = hangUp;
$("typing").onsubmit = (event) => {
  event.preventDefault();
  const text = new FormData(event.target).get("text").trim();
  if (text) send({ type: "text", text });
  event.target.reset();
};
new ResizeObserver(() => ($("lines").scrollTop = $("lines").scrollHeight)).observe($("lines"));
addEventListener("offline", () => state !== "idle" && end(words.dropped, true));
