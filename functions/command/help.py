"""/help: one screen of what the bot can do, with the commands a tap away."""

from shared import manifest, routing
from shared.context import Context
from shared.outcomes import Answer, Button
from shared.routing.commands import Command, commands
from shared.turns import Step


def overview(step: Step, context: Context) -> Answer:
    texts, name = context.texts, context.settings.bot_name
    abilities = [texts(key) for agent in manifest.functions() if (key := f"can.{agent}") in texts]
    # An agent with no words in the catalogue is described by its purpose in the manifest.
    abilities += [
        _line(each, context) for each in _listed(context) if f"help.{each.name}" not in texts
    ]
    closing = [texts("command.in_groups", name=name)] if context.turn.in_group else []
    button = Button(texts("button.commands"), (routing.command("commands"),), lasting=True)
    return Answer(
        "\n".join([texts("command.help_intro", name=name), *abilities, *closing]), buttons=(button,)
    )


def all_commands(step: Step, context: Context) -> Answer:
    return Answer("\n".join(_line(command, context) for command in _listed(context)))


def _listed(context: Context) -> list[Command]:
    is_admin = context.turn.user in context.settings.admins
    return [command for command in commands() if is_admin or not command.for_operators]


def _line(command: Command, context: Context) -> str:
    key, purpose = f"help.{command.name}", manifest.functions()[command.agent].purpose
    words = context.texts(key) if key in context.texts else purpose
    return f"{' '.join(command.spellings[:2])}　{words}"
