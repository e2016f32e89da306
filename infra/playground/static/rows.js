// From a trace, and what the playground saw of the turn, to the waterfall's rows.

import { count, dollars, seconds } from "./format.js";

const TONES = { failure: "bad", unfinished: "bad", parked: "warn", pushed: "warn", ask: "warn" };

export function rowsOf(trace) {
  const seen = (row) => trace.observations.filter((observation) => observation.row === row);
  // `reply`'s cold start goes on its first send's row, or on a placeholder row until there is one.
  const replies = trace.sends.map((send, n) => sendRow(send, n, n ? [] : seen("reply")));
  if (!replies.length && trace.turn.state === "running") replies.push(pendingRow(seen("reply")));
  return [
    webhookRow(trace.turn, seen("webhook")),
    ...trace.steps.map((step) => stepRow(step, seen(step.id))),
    ...replies,
  ];
}

function webhookRow(turn, observations) {
  const agents = [...new Set(turn.routed_to)].join(", ");
  return {
    id: "webhook",
    name: turn.started_by,
    label: agents ? `routed by rules to ${agents}` : "a button's stored answer",
    spans: drawable(observations),
    tags: tagsOf(observations),
  };
}

function stepRow(step, observations) {
  const cold = step.cold && !observations.some((observation) => observation.kind === "cold");
  const spans = [...step.spans.map((span) => endedBy(span, observations)), ...drawable(observations)];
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
      ...tagsOf(observations),
      step.tokens && [`${count(step.tokens)} tokens · ${dollars(step.cost)}`],
    ].filter(Boolean),
  };
}

function sendRow(send, number, observations) {
  return {
    id: `send-${number}`,
    send,
    name: "reply",
    label: send.name === "interim" ? "the window closed: what is ready" : "the answer",
    spans: [...drawable(observations), ...send.spans],
    tags: [
      [send.how, TONES[send.state] ?? "good"],
      send.attempts > 1 && [`${send.attempts} attempts`, "warn"],
      ...tagsOf(observations),
    ].filter(Boolean),
  };
}

function pendingRow(observations) {
  const label = "waiting for the steps";
  return { id: "send-0", name: "reply", label, spans: drawable(observations), tags: tagsOf(observations) };
}

// The record knows only when the next attempt began. The playground knows when it killed this one.
function endedBy(span, observations) {
  const kill = observations.find((s) => s.kind === "killed" && s.end >= span.start && s.end <= span.end);
  return kill && span.kind !== "queue" ? { ...span, kind: "earlier", end: kill.end } : span;
}

const drawable = (observations) => observations.filter((observation) => observation.kind !== "note");

function tagsOf(observations) {
  const colds = observations.filter(({ kind }) => kind === "cold").map(({ start, end }) => end - start);
  const told = new Map(observations.filter(({ text }) => text).map(({ text, kind }) => [text, kind]));
  const tones = { killed: "bad", note: "warn" };
  return [
    ...[...told].map(([text, kind]) => [text, tones[kind]]),
    ...(colds.length ? [[`cold start ${seconds(Math.max(...colds))}`, "cool"]] : []),
  ];
}
