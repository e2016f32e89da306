"""Everything that the page draws, as JSON's values."""

import time
from dataclasses import asdict, replace
from typing import Any

from infra.playground import cast
from infra.playground.playground import Playground
from infra.playground.watch import Watched
from infra.tracing import lookup, timeline
from infra.tracing.timeline import Summary
from shared.protocol.records import TurnRecord

LISTED = 25
SETTLING_SECONDS = 0.5
"""How long after the webhook has answered its messages may still be in the queue."""

Json = dict[str, Any]


def setting(playground: Playground) -> Json:
    """What does not change while the playground runs."""
    settings = playground.settings
    return {
        "offline": playground.offline,
        "model": settings.model,
        "bot": settings.bot_name,
        "members": list(cast.MEMBERS),
        "operator": cast.OPERATOR,
        "group": cast.GROUP_NAME,
        "window": settings.reply_window_seconds,
        "short_window": playground.short_window,
    }


def state(playground: Playground, selected: str) -> Json:
    now, line = time.time(), playground.sandbox.line
    watched = dict(playground.watch.turns)
    turns = _turns(playground, watched, now)
    return {
        "chats": {name: _chat(playground, id, now) for name, id in cast.CHATS.items()},
        "turns": [asdict(turn) for turn in turns],
        "selected": _selected(playground, selected, watched.get(selected), now)
        if selected
        else None,
        "trouble": asdict(playground.trouble),
        "pushes_left": line.quota - line.quota_used,
        "problems": [
            {"function": name, "text": instance.problem}
            for name, instance in playground.instances.items()
            if instance.problem
        ],
        "active": any(turn.state == "running" for turn in turns)
        or any(
            each.in_flight or now < each.posted_at + SETTLING_SECONDS for each in watched.values()
        ),
    }


def _chat(playground: Playground, id: str, now: float) -> Json:
    transcript = playground.transcript
    entries = [vars(entry) for entry in transcript.entries(id)]
    return {"entries": entries, "loading": transcript.is_loading(id, now)}


def _turns(playground: Playground, watched: dict[str, Watched], now: float) -> list[Summary]:
    records = {id: each.header for id, each in list(watched.items())[-LISTED:] if each.header}
    stored = lookup.recent(playground.sandbox.stack.services.documents, LISTED)
    unstored = records.keys() - {record.turn.id for record in stored}
    found = [timeline.summary(record, now) for record in stored]
    found += [_unstored(records[id], watched[id], now) for id in unstored]
    return sorted(found, key=lambda turn: turn.received_at, reverse=True)[:LISTED]


def _unstored(header: TurnRecord, watched: Watched, now: float) -> Summary:
    """A turn that owes no answer never gets a record, and is over when its step is."""
    summary = timeline.summary(header, now)
    if not header.turn.quiet or watched.in_flight:
        return summary
    ended = max((sight.end for sight in watched.sights), default=now)
    return replace(summary, state="quiet", seconds=max(ended - summary.received_at, 0))


def _selected(playground: Playground, id: str, watched: Watched | None, now: float) -> Json:
    documents = playground.sandbox.stack.services.documents
    stored = documents.get(TurnRecord, id)
    record = stored or (watched.header if watched else None)
    if not record:
        if not watched:
            return {"id": id, "absent": "gone"}
        settled = now > watched.posted_at + SETTLING_SECONDS
        return {"id": id, "absent": "ignored" if settled else "posting"}
    trace = lookup.traced(documents, record, now)
    if watched and not stored and record.turn.quiet:
        summary = _unstored(record, watched, now)
        steps = [
            step if step.attempts else replace(step, state=summary.state, spans=[])
            for step in trace.steps
        ]
        trace = replace(trace, turn=summary, steps=steps)
    origin = record.turn.received_at
    sights = [
        asdict(replace(sight, start=sight.start - origin, end=sight.end - origin))
        for sight in (list(watched.sights) if watched else [])
    ]
    return {
        "id": id,
        **asdict(trace),
        "sights": sights,
        "window": watched.window if watched else None,
        "logs": playground.logs.of(id),
    }
