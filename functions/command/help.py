"""/help: one screen of what the bot can do, with the commands a tap away."""

from shared import manifest, routing
from shared.context import Context
from shared.outcomes import Answer, Button
from shared.routing.commands import Command, commands
from shared.turns import Step

DAILY = ("reminders", "notes", "ledger", "bookmarks", "vision", "check")
"""What a household uses most. Each has a line with an example, and the others share a sentence."""


def overview(step: Step, context: Context) -> Answer:
    texts, name = context.texts, context.settings.bot_name
    others = texts("common.comma").join(
        _abilities([agent for agent in manifest.functions() if agent not in DAILY], context)
    )
    # An agent with no words in the catalogue is described by its purpose in the manifest.
    unworded = [
        _line(each, context) for each in _listed(context) if f"help.{each.name}" not in texts
    ]
    closing = [texts("command.help_undo")]
    closing += [texts("command.in_groups", name=name)] * context.turn.in_group
    paragraphs = [
        [texts("command.help_intro", name=name), *daily(context)],
        [texts("command.help_others", abilities=others), *unworded],
        closing,
    ]
    button = Button(texts("button.commands"), (routing.command("commands"),), lasting=True)
    return Answer("\n\n".join(map("\n".join, paragraphs)), buttons=(button,))


def daily(context: Context) -> list[str]:
    return _abilities([agent for agent in DAILY if agent in manifest.functions()], context)


def _abilities(agents: list[str], context: Context) -> list[str]:
    return [context.texts(key) for agent in agents if (key := f"can.{agent}") in context.texts]


def all_commands(step: Step, context: Context) -> Answer:
    listed = sorted(_listed(context), key=lambda each: (*DAILY, each.agent).index(each.agent))
    return Answer("\n".join(_line(command, context) for command in listed))


def _listed(context: Context) -> list[Command]:
    is_admin = context.turn.user in context.settings.admins
    return [command for command in commands() if is_admin or not command.for_operators]


def _line(command: Command, context: Context) -> str:
    key, purpose = f"help.{command.name}", manifest.functions()[command.agent].purpose
    words = context.texts(key) if key in context.texts else purpose
    return f"{' '.join(command.spellings[:2])}　{words}"
