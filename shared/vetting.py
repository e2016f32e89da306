"""Checking the links in what a model wrote against those that the user sent."""

import re
from dataclasses import replace
from urllib.parse import unquote

from shared import manifest
from shared.arguments import LinkArguments
from shared.context import Context
from shared.text import links, repositories
from shared.text.links import Link
from shared.turns import Plan, Step


def sent_links(context: Context, *texts: str) -> list[Link]:
    """In `texts`, which the user wrote, and in the conversation's earlier messages."""
    said = [entry.said for entry in context.conversation.earlier if not entry.attachment]
    return [link for text in (*texts, *said) for link in links.split(text)[0]]


def only_sent_links(text: str, sent: list[Link]) -> bool:
    """Whether every link in the text was sent by the user.

    Otherwise a page that a model has read could make it leak private text in a URL.
    """
    known = [url for link in sent for url in link.readings]
    return all(
        any(_adds_nothing(url, original) for original in known)
        for link in links.split(text)[0]
        # A longer `other_reading` is checked too, since it is fetched after a 404.
        for url in {link.url, max(link.url, link.other_reading, key=len)}
    )


def left_out(message: str, steps: Plan) -> list[Link]:
    """The message's links that no step covers, and that the reply would therefore ignore."""
    planned = {each for s in steps for link in links.split(s.request)[0] for each in _forms(link)}
    # A repository's address may have been passed on as `owner/repo`.
    named = {
        name.lower() for step in steps for name in repositories.named(links.split(step.request)[1])
    }
    return [
        link
        for link in links.split(message)[0]
        if planned.isdisjoint(_forms(link))
        and named.isdisjoint(name.lower() for name in repositories.named(link.url))
    ]


def reading_once(steps: Plan) -> Plan:
    """A step that would have a link summarised waits for any step that reads it already.

    Otherwise the reply would show the summary twice. The steps must have their ids.
    """
    readers = [step for step in steps if step.agent == manifest.receiver("link") and not step.after]

    def links_of(step: Step) -> set[str]:
        found = links.split(f"{step.request} {LinkArguments.of(step).url}")[0]
        return {each for link in found for each in _forms(link)}

    def waiting(step: Step) -> Step:
        if not manifest.functions()[step.agent].summarises_links:
            return step
        own = links_of(step)  # With none, "save this" means those of the message.
        same = (each.id for each in readers if not own or own & links_of(each))
        return replace(step, after=tuple(dict.fromkeys([*step.after, *same])))

    return tuple(map(waiting, steps))


def _forms(link: Link) -> set[str]:
    return set(map(links.canonical, link.readings))


def _adds_nothing(url: str, original: str) -> bool:
    """Whether `url` is `original` with no parameter added; a model may only drop them.

    A YouTube link may have any, since it is never fetched.
    """

    def extras(address: str) -> set[str]:
        return set(re.split("[?&#]", unquote(address))[1:])

    same = links.canonical(url) == links.canonical(original)
    return same and (links.is_youtube(url) or extras(url) <= extras(original))
