"""Making the rich menu a channel's default."""

import json

from infra.checks.channel import Channel, ChannelError
from infra.checks.findings import Finding
from infra.menu import PICTURE, definition
from shared.turns import digest

PREFIX = "fanline-"
"""How our menus' names start. Any other menu is the operator's own."""


def install(channel: Channel, language: str) -> Finding:
    """A menu cannot be edited, so its name holds a hash of it, and a changed one replaces ours."""
    menu, picture = definition(language), PICTURE.read_bytes()
    menu["name"] = PREFIX + digest(json.dumps(menu), picture.hex())[:12]
    names = {each["richMenuId"]: each["name"] for each in channel.menus()}
    try:
        current = channel.default_menu()
    except ChannelError as error:
        if error.status != 403:
            raise
        return _left_alone("one from the Official Account Manager")
    if current and not names.get(current, "").startswith(PREFIX):
        return _left_alone(f'"{names.get(current, current)}"')
    seen = "already installed."
    if names.get(current) != menu["name"]:
        current = channel.install_menu(menu, picture)
        seen = "installed. Phones show it when the chat is next opened."
    for id, name in names.items():  # Older ones, and any that a failed run left behind.
        if name.startswith(PREFIX) and id != current:
            channel.delete_menu(id)
    return Finding("ok", "rich menu", seen)


def _left_alone(which: str) -> Finding:
    seen = f"the channel has a menu of its own, {which}, so nothing was changed."
    return Finding(
        "warn", "rich menu", seen, "To use Fanline's, remove that one and run this again."
    )
