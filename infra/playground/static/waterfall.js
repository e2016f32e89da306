// The rows on a time axis.

import { byId, h, reconcile, redraw } from "./dom.js";
import { seconds } from "./format.js";
import { change, page } from "./store.js";

const MAX_TICKS = 6;

export function drawWaterfall(trace, rows) {
  const ends = rows.flatMap((row) => row.spans.map((span) => span.end));
  const total = Math.max(trace.turn.seconds, ...ends, 0.01) * 1.03;
  const percent = (time) => `${(100 * Math.max(time, 0)) / total}%`;
  const window = trace.window && trace.window < total ? percent(trace.window) : null;
  redraw(byId("axis"), [total, window], () =>
    h(
      "div.track",
      {},
      ticks(total).map((time) => h("span", { style: { left: percent(time) } }, `${time} s`)),
      window && h("b", { style: { left: window } }, "reply window"),
    ),
  );
  reconcile(byId("rows"), rows, createRow, (button, row) => {
    const [title, track, time, tags] = button.children;
    button.setAttribute("aria-pressed", row.id === page.row);
    button.classList.toggle("failed", Boolean(row.failed));
    title.style.paddingLeft = `${Math.min(row.depth ?? 0, 4) * 12}px`;
    redraw(title, [row.name, row.number, row.label], () => [
      h("b", {}, row.name),
      row.number && h("code", {}, row.number),
      h("small", { title: row.label }, row.label),
    ]);
    redraw(track, [row.spans, total, window], () => [
      ...row.spans.map((span) => bar(span, percent)),
      window && h("i.window", { style: { left: window } }),
    ]);
    redraw(time, worked(row), () => worked(row));
    redraw(tags, row.tags, () => row.tags.map(([text, tone = ""]) => h(`span.${tone}`, {}, text)));
  });
}

function createRow({ id }) {
  const onclick = () => {
    change({ row: page.row === id ? "" : id });
    byId("detail").scrollIntoView({ block: "nearest" });
  };
  return h("button.row", { onclick }, h("span.title"), h("span.track"), h("span.time"), h("span.tags"));
}

function bar({ kind, start, end }, percent) {
  const style = { left: percent(start), width: percent(end - Math.max(start, 0)) };
  return h(`i.span.${kind}`, { style, title: `${kind}, ${seconds(end - start)}` });
}

function worked({ spans }) {
  const span = spans.findLast(({ kind }) => kind === "run" || kind === "send");
  return span ? seconds(span.end - span.start) : "";
}

function ticks(total) {
  const power = 10 ** Math.floor(Math.log10(total / MAX_TICKS));
  const gap = [1, 2, 5, 10].map((n) => n * power).find((each) => total / each <= MAX_TICKS);
  return Array.from({ length: Math.ceil(total / gap) }, (_, n) => Number((n * gap).toPrecision(3)));
}
