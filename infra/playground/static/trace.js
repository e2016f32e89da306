// The trace's frame: which turn, and its totals.

import { drawDetail } from "./detail.js";
import { byId, h, reconcile, redraw } from "./dom.js";
import { count, dateAndTime, dollars, seconds } from "./format.js";
import { rowsOf } from "./rows.js";
import { page, refresh, select } from "./store.js";
import { drawWaterfall } from "./waterfall.js";

const OLDER_TURNS = 100;
const ABSENT = {
  none: "Send a message, and its turn is drawn here as it runs.",
  posting: "Waiting for the webhook…",
  ignored: "The webhook published nothing. In a group, the bot acts only on mentions and commands.",
  gone: "Nothing is kept of this turn.",
  erased: "This turn was erased, by an unsend or by /forget.",
};
const STATES = {
  running: "Running…",
  replied: "Replied",
  presumed: "Presumed delivered",
  pushed: "Pushed",
  parked: "Parked",
  quiet: "No reply owed",
};

export function setUpTrace() {
  byId("turns").addEventListener("change", ({ target }) => select(target.value));
  byId("older").addEventListener("click", () => {
    page.listed += OLDER_TURNS;
    byId("turns").focus();
    refresh();
  });
}

export function drawTrace() {
  drawTurns(page.state.turns);
  byId("older").hidden = !page.state.has_older;
  const trace = page.state.selected;
  const absent = !trace ? "none" : (trace.absent ?? (trace.turn.state === "erased" && "erased"));
  byId("no-trace").textContent = absent ? (trace?.reason ?? ABSENT[absent]) : "";
  byId("traced").hidden = Boolean(absent);
  byId("trace").dataset.turn = trace?.id ?? "";
  if (absent) return;
  const rows = rowsOf(trace);
  drawTotals(trace);
  drawWaterfall(trace, rows);
  drawDetail(trace, rows.find((row) => row.id === page.row));
}

function drawTurns(turns) {
  const list = byId("turns");
  list.hidden = !turns.length;
  reconcile(
    list,
    turns,
    (turn) => h("option", { value: turn.id }),
    (option, turn) => {
      const label = `${dateAndTime(turn.received_at)} · ${turn.text.slice(0, 100)}`;
      redraw(option, label, () => label);
    },
  );
  if (list.value !== page.turn) list.value = page.turn;
}

function drawTotals({ turn, steps }) {
  const totals = [
    ["Delivery", STATES[turn.state], turn.state],
    ["Time", seconds(turn.seconds)],
    ["Steps", count(steps.length)],
    ["Tokens", count(turn.tokens)],
    [page.setting.offline ? "Would cost about" : "Estimated cost", dollars(turn.cost)],
    ["Turn", turn.id.slice(0, 8), "id"],
  ];
  redraw(byId("totals"), totals, () =>
    totals.map(([name, value, kind = ""]) =>
      h("div", {}, h("dt", {}, name), h(`dd.${kind}`, {}, value)),
    ),
  );
}
