// Voice notes, from the microphone or from a file.

import { onFiles } from "./composer.js";
import { byId } from "./dom.js";
import { act, page } from "./store.js";
import { upload } from "./uploads.js";
import { asWav } from "./wav.js";

let recorder = null;
let seconds = []; // The recording so far, in pieces of a second.

export function askForVoice() {
  const deaf = " The offline model cannot hear it, and will say so.";
  show(`Say what you would type.${page.setting.offline ? deaf : ""}`, "Record");
  byId("voice-dialog").showModal();
}

export function setUpVoice() {
  const dialog = byId("voice-dialog");
  byId("pick-voice").addEventListener("click", askForVoice);
  byId("record").addEventListener("click", () => (recorder ? finish() : record()));
  dialog.addEventListener("close", release);
  onFiles("pick-recording", "recordings", (files) => {
    dialog.close();
    act(upload("audio", files));
  });
}

function show(status, button) {
  byId("voice-status").textContent = status;
  byId("record").textContent = button;
}

async function record() {
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    release(); // An earlier click may have got the microphone while the browser asked for permission.
    recorder = new MediaRecorder(stream);
  } catch {
    return show("There is no microphone to use. Choose a file instead.", "Record");
  }
  if (!byId("voice-dialog").open) return release();
  const pieces = (seconds = []);
  recorder.ondataavailable = ({ data, target }) => {
    pieces.push(data);
    if (target === recorder) show(`Recording… ${pieces.length} s`, "Stop and send");
  };
  recorder.start(1000);
  show("Recording…", "Stop and send");
}

function finish() {
  const pieces = seconds;
  const recorded = new Promise((resolve) => {
    recorder.onstop = () => resolve(new Blob(pieces));
  });
  recorder.stop();
  byId("voice-dialog").close();
  act(recorded.then(asWav).then((file) => upload("audio", [file])));
}

function release() {
  for (const track of recorder?.stream.getTracks() ?? []) track.stop();
  recorder = null;
}
