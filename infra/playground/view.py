"""Everything that the page draws, ready to be sent as JSON."""

import shlex
import sys
import time
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from infra import menu
from infra.local.fleet import ROOT
from infra.playground import people
from infra.playground.playground import Playground
from infra.playground.watch import Watched
from infra.tracing import lookup, timeline
from infra.tracing.records import UnreadableTurn
from infra.tracing.timeline import Summary
from shared.protocol.fan_in import TurnRecord
from shared.text import links

LISTED = 25
"""How many turns are listed until the page asks for older ones."""
SETTLING_SECONDS = 0.5
"""How long a turn's first messages may stay in the queue after the webhook has answered."""

Json = dict[str, Any]


def setting(playground: Playground) -> Json:
    """What does not change while the playground runs."""
    settings = playground.settings
    return {
        "offline": playground.offline,
        "model": settings.model,
        "bot": settings.bot_name,
        "menu": menu.definition(settings.language),
        "members": list(people.MEMBERS),
        "operator": people.OPERATOR,
        "group": people.GROUP_NAME,
        "zone": settings.timezone,
        "window": settings.reply_window_seconds,
        "short_window": playground.short_window,
    }


def state(playground: Playground, selected: str, listed: int = LISTED) -> Json:
    now, line = time.time(), playground.sandbox.line
    watched = dict(playground.watch.turns)
    turns = _turns(playground, watched, now, listed + 1)
    return {
        "chats": {name: _chat(playground, id, now) for name, id in people.CHATS.items()},
        "turns": [asdict(turn) for turn in turns[:listed]],
        "has_older": len(turns) > listed,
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
    entries = [
        {**vars(entry), "pieces": _pieces(entry.message.get("text", ""))}
        for entry in transcript.entries(id)
    ]
    return {"entries": entries, "loading": transcript.is_loading(id, now)}


@lru_cache(maxsize=1000)
def _pieces(text: str) -> list[tuple[str, str]]:
    """The text cut at its links, as the bot finds them. Each piece has its address, or none."""
    pieces, taken = [], 0
    for link, start, end in links.find(text):
        pieces += [(text[taken:start], ""), (text[start:end], link.url)]
        taken = end
    return [*pieces, (text[taken:], "")]


def _turns(
    playground: Playground, watched: dict[str, Watched], now: float, count: int
) -> list[Summary]:
    records = {id: each.header for id, each in list(watched.items())[-count:] if each.header}
    stored = lookup.recent(playground.records, count)
    unstored = records.keys() - {record.turn.id for record in stored}
    found = [timeline.summary(record, now) for record in stored]
    found += [_unstored(records[id], watched[id], now) for id in unstored]
    return sorted(found, key=lambda turn: turn.received_at, reverse=True)[:count]


def _unstored(header: TurnRecord, watched: Watched, now: float) -> Summary:
    """For a turn with no record. One that owes no answer never gets one, and ends with its step."""
    summary = timeline.summary(header, now)
    if not header.turn.quiet or watched.in_flight:
        return summary
    ended = max((observation.end for observation in watched.observations), default=now)
    return replace(summary, state="quiet", seconds=max(ended - summary.received_at, 0))


def _selected(playground: Playground, id: str, watched: Watched | None, now: float) -> Json:
    documents = playground.records
    stored = documents.get(TurnRecord, id)
    if isinstance(stored, UnreadableTurn):
        return {"id": id, "absent": "unreadable", "reason": stored.reason}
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
    observations = [
        asdict(replace(observation, start=observation.start - origin, end=observation.end - origin))
        for observation in (list(watched.observations) if watched else [])
    ]
    return {
        "id": id,
        **asdict(trace),
        "observations": observations,
        "window": watched.window if watched else None,
        "logs": playground.logs.of(id),
        "replays": {step.id: _replay_command(playground, id, step.id) for step in trace.steps},
    }


def _replay_command(playground: Playground, turn_id: str, step_id: str) -> str:
    """It works from any folder and with nothing on the PATH. The `cd` finds the same `.env`,
    and the turn's whole id finds it even while it is still running."""
    data = playground.sandbox.stack.backend.data
    python = ["env", f"PYTHONPATH={ROOT}", sys.executable, "-P"]
    if Path.cwd() == ROOT:
        python = [sys.executable]
    trace = ["trace", turn_id, "--replay", step_id, "--data", str(data)]
    return f"cd {shlex.quote(str(Path.cwd()))} && {shlex.join([*python, '-m', 'infra', *trace])}"
