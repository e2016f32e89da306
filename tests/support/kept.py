"""Seeding and reading records from outside, and the list model's answers."""

import json
import uuid

from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from infra.standins import offline_lists
from shared.records.access import Records
from shared.records.draft import MAX_OPERATIONS, Draft
from shared.turns import Turn


def draft(bot, person):
    services = bot.stack.services
    turn = Turn(uuid.uuid4().hex, person.chat, person.user, *[services.clock.now()] * 2)
    return Draft(services, turn, turn.id)


def keep(bot, person, *values):
    for start in range(0, len(values), MAX_OPERATIONS):
        change = draft(bot, person)
        for value in values[start : start + MAX_OPERATIONS]:
            Records(change, type(value)).add(value)
        change.commit()


def kept(bot, person, kind):
    return [each.value for each in Records(draft(bot, person), kind)]


def facts(bot, person):
    return [each.text for each in kept(bot, bot.person(person.user), Fact)]


def items(bot, person):
    lists = {}
    for each in kept(bot, person, Item):
        lists.setdefault(each.list_name, []).append(each.name)
    return lists


def wish(*edits, **others):
    return json.dumps({"edits": edits, **others})


def add(item, list_name="購物清單", **details):
    return {"action": "add", "list_name": list_name, "item": item, **details}


def adding(*names, to="購物清單"):
    return wish(*(add(name, to) for name in names))


def removing(item):
    return lambda asked: json.dumps(offline_lists.removal(asked, item))
