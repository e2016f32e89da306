// What the page knows, and the loop that keeps it up to date.

import { get, post, UnreachableError } from "./api.js";

const ACTIVE_MS = 150;
const IDLE_MS = 1000;

export const page = {
  setting: null,
  state: null,
  connected: true,
  error: "",
  listed: 25,
  chat: "direct",
  member: "",
  quoting: null,
  editing: null,
  mentioned: false,
  refusal: "",
  turn: "",
  row: "",
};

let draw = () => {};
let timer;
let latest = 0;
let sending = 0;
let queue = Promise.resolve();

export function change(values) {
  Object.assign(page, values);
  draw();
}

export function start(drawPage) {
  draw = drawPage;
  return refresh();
}

export async function refresh() {
  clearTimeout(timer);
  const number = ++latest;
  const query = new URLSearchParams({ turn: page.turn, listed: page.listed });
  const [state, error] = await get(`/api/state?${query}`).then(
    (answer) => [answer, null],
    (failure) => [null, failure],
  );
  if (number !== latest) return; // A later call has fresher news, and sets the timer.
  if (state && !page.connected) return location.reload(); // A restarted server may have other settings.
  timer = setTimeout(refresh, state && (state.active || sending) ? ACTIVE_MS : IDLE_MS);
  if (error instanceof UnreachableError) change({ connected: false, error: "" });
  else change(state ? { state, error: "" } : { error: error.message });
  if (!page.turn && state?.turns.length) select(state.turns[0].id);
}

export function select(turn) {
  change({ turn, row: "" });
  refresh();
}

// Actions and switches reach the server one at a time, in the order made.
export function inOrder(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

// `action` may be a promise. Resolves to the ids of what was sent, or to null if it was refused.
export async function act(action) {
  const { chat, member } = page;
  sending += 1;
  refresh();
  try {
    const sent = await inOrder(async () => post("/api/act", { chat, member, ...(await action) }));
    change({ refusal: "" });
    select(sent.turn);
    return sent;
  } catch (error) {
    change({ refusal: error.message });
    return null;
  } finally {
    sending -= 1;
  }
}
