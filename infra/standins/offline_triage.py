"""The offline model's triage, and its reading of requests about facts: word lists."""

import re

from infra.standins import (
    offline_controls,
    offline_ledger,
    offline_library,
    offline_media,
    offline_plans,
    offline_readings,
    offline_reminders,
)
from infra.standins.gemini import Asked, Json, called
from infra.standins.wordlists import clauses, plans, wishes
from shared.arguments import Common
from shared.text import links

_PENDING = re.compile(r"<data>\nPending question\n\n(\w+) asked")
_LAST_AGENT = re.compile(
    r"<data>\nThe conversation so far\n.*^(\d+)\. \((\w+)", re.DOTALL | re.MULTILINE
)
_POINTS_BACK = re.compile(r"這些|那些|材料|裡面|上面|那天|這張|這篇|\b(?:these|those|that day)\b")
_FOLLOW_UP = re.compile(r"(?:.{1,8}[呢勒咧]|(?:and|what about) .{1,20})[?？]?", re.IGNORECASE)
_MEMORY_WISHES = {
    "delete_everything": "刪[掉除]我的?(?:所有|全部)的?資料|^delete all my data",
    "undo": "^(?:幫我)?(?:復原|還原)|^undo",
    "show": "你記得我(?:什麼|哪些)",
}


def triage(asked: Asked) -> Json:
    """Words such as "these" point at the last exchange."""
    answer, last = _hand_overs(asked), next(filter(None, map(_LAST_AGENT.match, asked.texts)), None)
    if last and _POINTS_BACK.search(asked.texts[-1]) and not links.split(asked.texts[-1])[0]:
        for call in (part["functionCall"]["args"] for part in answer["content"]["parts"]):
            if call["agent"] != "chat":
                call["items"] = [int(last[1])]
    return answer


def _hand_overs(asked: Asked) -> Json:
    """It never answers or waits, since it cannot tell when that would be right."""
    text = asked.texts[-1]
    steps = plans.route(text)
    pending = next(filter(None, map(_PENDING.match, asked.texts)), None)
    wants_place = pending and pending[1] in ("weather", "location")
    if pending and not links.split(text)[0] and (not wants_place or wishes.names_a_place(text)):
        return _hand_over(pending[1], text, answers_question=True)
    if re.search("跟你通話|打電話給你|用講的|^(?:a )?voice call", text.lower()):
        return _hand_over("call", text, answers_question=False)
    if re.search("匯出|(?:看|打開|下載)我的資料|^export |^open my page", text.lower()):
        return _hand_over("signin", text, answers_question=False)
    if offline_controls.control_in(text):
        return _hand_over("command", text, answers_question=False)
    if offline_plans.RESEARCH.match(text):
        return _hand_over("planner", text, answers_question=False)
    if _about_the_user(text):
        return _hand_over("memory", text, answers_question=False)
    if offline_reminders.is_wanted(text):
        return _reminder_and_the_rest(text)
    if offline_readings.is_wanted(text):
        return _hand_over("readings", text, answers_question=False)
    if offline_library.chart_in(text) != "none":
        return _hand_over("draw", text, answers_question=False)
    if offline_ledger.is_wanted(text):
        return _hand_over("ledger", text, answers_question=False)
    if agent := offline_media.agent_for(text):
        return _hand_over(agent, text, answers_question=False)
    last = next(filter(None, map(_LAST_AGENT.match, asked.texts)), None)
    if last and last[2] == "weather" and _FOLLOW_UP.fullmatch(text):
        return _hand_over("weather", text, answers_question=False)
    step, command = steps[0], Common.of(steps[0]).command
    if step.agent == "content" and not step.request:  # Only summaries are wanted.
        addresses = " ".join(link.url for link in links.split(text)[0])
        return _hand_over("content", addresses, answers_question=False)
    is_open = not (command or links.split(text)[0]) and step.agent in ("chat", "notes")
    saves_a_link = step.agent == "content" and offline_library.SAVES.search(text)
    if saves_a_link or (is_open and offline_library.is_wanted(asked, last[2] if last else "")):
        return _hand_over("bookmarks", text, answers_question=False)
    return _hand_over(step.agent, text, answers_question=False)


def _reminder_and_the_rest(text: str) -> Json:
    """A question beside a reminder, or a wish for a specialist, is handed over on its own."""
    found = clauses.split(text)
    ends = [each.start for each in found[1:]] + [len(text)]
    reminder, others = "", []
    for clause, end in zip(found, ends, strict=True):
        words = text[clause.start : end]
        agent = plans.route(words)[0].agent
        stands_apart = clause.folded.endswith("?") or (clause.joined and agent != "chat")
        if stands_apart and not offline_reminders.is_wanted(words):
            others.append((agent, words))
        else:
            reminder += clause.folded if others and not reminder else words
    wanted = [*others, ("reminders", reminder)] if others and reminder else [("reminders", text)]
    options = {"answers_question": False}
    return called([("hand_over", {"agent": a, "request": r, **options}) for a, r in wanted])


def wish(asked: Asked) -> Json | None:
    """None for a schema that is not the memory agent's."""
    if "remove" in asked.schema_fields:
        return _about_the_user(asked.texts[-1]) or {"action": "other"}
    return None


def _about_the_user(text: str) -> Json | None:
    if Common.of(step := plans.route(text)[0]).command == "remember":
        return {"action": "change", "add": [step.request]}
    actions = (action for action, words in _MEMORY_WISHES.items() if re.search(words, text))
    return next(({"action": action} for action in actions), None)


def _hand_over(agent: str, request: str, **options: object) -> Json:
    return called([("hand_over", {"agent": agent, "request": request, **options})])
