// From a trace, and what the playground saw of the turn, to the waterfall's rows.

import { count, dollars, seconds } from "./format.js";

const TONES = { failure: "bad", unfinished: "bad", parked: "warn", pushed: "warn", ask: "warn" };

export function rowsOf(trace) {
  const seen = (row) => trace.sights.filter((sight) => sight.row === row);
  // Whatever `reply` was seen to do is drawn on its first send, or before one on a row of its own.
  const replies = trace.sends.map((send, n) => sendRow(send, n, n ? [] : seen("reply")));
  if (!replies.length && trace.turn.state === "running") replies.push(pendingRow(seen("reply")));
  return [
    webhookRow(trace.turn, seen("webhook")),
    ...trace.steps.map((step) => stepRow(step, seen(step.id))),
    ...replies,
  ];
}

function webhookRow(turn, sights) {
  const agents = [...new Set(turn.routed_to)].join(", ");
  return {
    id: "webhook",
    name: "webhook",
    label: agents ? `routed by rules to ${agents}` : "a button's stored answer",
    spans: drawable(sights),
    tags: tagsOf(sights),
  };
}

function stepRow(step, sights) {
  const cold = step.cold && !sights.some((sight) => sight.kind === "cold");
  const spans = [...step.spans.map((span) => endedBy(span, sights)), ...drawable(sights)];
  const retries = step.calls.reduce((sum, call) => sum + call.attempts - 1, 0);
  return {
    id: step.id,
    step,
    name: step.agent,
    number: step.id,
    label: (step.label || step.input.request || "").replace(/^https?:\/\//, ""),
    depth: step.id.split(".").length - 1,
    failed: TONES[step.state] === "bad",
    spans,
    tags: [
      [step.state, TONES[step.state] ?? (step.outcome ? "good" : "")],
      step.waited_for.length && [`after ${step.waited_for.join(", ")}`],
      step.attempts > 1 && [`${step.attempts} attempts`, "warn"],
      retries && [`model retried ${retries}×`, "warn"],
      cold && ["first step of its process"],
      ...tagsOf(sights),
      step.tokens && [`${count(step.tokens)} tokens · ${dollars(step.cost)}`],
    ].filter(Boolean),
  };
}

function sendRow(send, number, sights) {
  return {
    id: `send-${number}`,
    send,
    name: "reply",
    label: send.name === "interim" ? "the window closed: what is ready" : "the answer",
    spans: [...drawable(sights), ...send.spans],
    tags: [
      [send.how, TONES[send.state] ?? "good"],
      send.attempts > 1 && [`${send.attempts} attempts`, "warn"],
      ...tagsOf(sights),
    ].filter(Boolean),
  };
}

function pendingRow(sights) {
  const label = "waiting for the steps";
  return { id: "send-0", name: "reply", label, spans: drawable(sights), tags: tagsOf(sights) };
}

// The record knows only when the next attempt began. The playground knows when it killed this one.
function endedBy(span, sights) {
  const kill = sights.find((s) => s.kind === "killed" && s.end >= span.start && s.end <= span.end);
  return kill && span.kind !== "queue" ? { ...span, kind: "earlier", end: kill.end } : span;
}

const drawable = (sights) => sights.filter((sight) => sight.kind !== "note");

function tagsOf(sights) {
  const colds = sights.filter(({ kind }) => kind === "cold").map(({ start, end }) => end - start);
  const told = new Map(sights.filter(({ text }) => text).map(({ text, kind }) => [text, kind]));
  const tones = { killed: "bad", note: "warn" };
  return [
    ...[...told].map(([text, kind]) => [text, tones[kind]]),
    ...(colds.length ? [[`cold start ${seconds(Math.max(...colds))}`, "cool"]] : []),
  ];
}
