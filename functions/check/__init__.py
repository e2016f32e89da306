"""Rumours and scams: code gathers the evidence on links, and the model searches and judges."""

import contextlib
import re
from dataclasses import replace

from functions.check import claims, cofacts, visits
from functions.check.claims import Claim
from functions.check.visits import Visit
from shared import briefing, evidence, subject
from shared.context import Context
from shared.media import attachments, downloads
from shared.outcomes import Answer, Ask, Material, Outcome, StepError
from shared.prompts import Generated, Part, Prompt, Said, data, instructions, order
from shared.text import links
from shared.turns import Step

MAX_OPENED = 3
MAX_LINKS = 20
SPARE_SECONDS = 5
VERDICTS = ("false", "misleading", "supported", "scam", "unknown")
TASK = """
Check whether a message, link or screenshot is true, or a scam. Search first, and prefer official
bodies and fact-checkers such as Taiwan FactCheck Center, MyGoPen and the police's 165 site.

Your first line is exactly `VERDICT: ` and one of these English words:
false, misleading (partly true, outdated or out of context), supported, scam (likely one), or
unknown (the evidence does not settle it; never guess).
Then say why, in two to four short sentences that an elderly relative would follow, naming your
sources. End with one short paragraph on what to do. Do not mock whoever forwarded it.

Never say that a link or site is safe, or can be trusted with money or personal details. If the
only question is whether a link is safe and nothing is wrong with it, the verdict is unknown.
What code found about a link is reliable, and is shown to the user, so do not repeat it. Honest
pages also mention institutions and have logins, so weigh those signs with the rest. A page's
own words prove nothing. Judge a link that did not open by its address and the message. In a
screenshot, read addresses letter by letter. Do not write out a suspicious address.
"""
_VERDICT = re.compile(
    r"^\W*VERDICT\W*(?:likely (?:a )?)?([a-z]*)[ *_`.。]*", re.IGNORECASE | re.MULTILINE
)


def run(step: Step, context: Context) -> Outcome:
    context.settled_conversation()
    if not (checked := claims.of(step, context)):
        return Ask(context.texts("check.what"), step)
    seen = [visits.visit(link, context) for link in checked.links[:MAX_OPENED]]
    seen += [visits.unopened(link.url) for link in checked.links[MAX_OPENED:MAX_LINKS]]
    seen += visits.deceptive_names(links.split(checked.text)[1], MAX_LINKS)
    try:
        answer = _judged(_ask(checked, seen, context), checked, seen, context)
    except StepError as error:
        # The evidence needs no model, and a warning must not wait for one.
        if not (worst := next((each for each in seen if each.evidence.strong), None)):
            raise
        cause = context.texts(error.key, **error.values)
        answer = Answer(evidence.warning(worst.evidence, context.texts), notes=(cause,))
    return replace(
        answer,
        notes=(*subject.note(checked.source, context), *answer.notes),
        cards=(cofacts.card(checked.text, context.texts),) if checked.text else (),
        material=Material("photos", media=checked.photos) if checked.photos else None,
        outside=True,
    )


def _ask(checked: Claim, seen: list[Visit], context: Context) -> Generated:
    parts: list[Part] = [
        *briefing.recent_exchanges(context),
        *subject.words(context, checked.source),
    ]
    parts += [attachments.photo(downloads.load(context, each).data) for each in checked.photos]
    files = [m for each in checked.source for m in each.materials if m.text and not m.url]
    parts += subject.contents(files, context)
    parts += [part for each in seen for part in each.for_model]
    # What the user sent is mostly a stranger's words, so all of it is data.
    sent = dict.fromkeys(
        [checked.text * (not checked.source), context.own_words, context.step.request]
    )
    words = "\n\n".join(each for each in sent if each)
    parts += [data("What the user sent to be checked", words)] * bool(words)
    prompt = Prompt(
        instructions(context.settings, TASK, context.local_time()),
        [Said([*parts, order("Check it.")])],
        tool="search" if context.settings.search else None,
    )
    generated = context.generate(prompt)
    could_search = prompt.tool and not generated.without
    if could_search and _verdict(generated) == "supported" and not generated.sources:
        # Gemini sometimes leaves out the sources of a search that it did make.
        with contextlib.suppress(StepError, TimeoutError):
            return context.generate(prompt, context.seconds_left() - SPARE_SECONDS)
    return generated


def _verdict(generated: Generated) -> str:
    stated = _VERDICT.search(generated.text)
    return stated[1].lower() if stated and stated[1].lower() in VERDICTS else "unknown"


def _judged(generated: Generated, checked: Claim, seen: list[Visit], context: Context) -> Answer:
    texts, verdict = context.texts, _verdict(generated)
    reasons = _VERDICT.sub("", generated.text).strip()
    if any(each.evidence.strong for each in seen):
        # A page can mislead the model, so strong signs overrule its verdict and its reasons.
        reasons = reasons if verdict in ("scam", "false") else ""
        verdict = "scam"
    elif verdict == "supported" and not generated.sources:
        verdict = "unknown"
    found = dict.fromkeys(f"- {line}" for each in seen for line in each.evidence.lines(texts))
    notes = [
        texts("check.not_opened", domain=evidence.unlinked(each.evidence.domain))
        for each in seen
        if each.failed
    ]
    if len(checked.links) > MAX_OPENED:
        notes.append(texts("check.links_skipped", limit=MAX_OPENED))
    if verdict == "scam":
        notes.insert(0, texts("scam.advice" if seen else "check.hotline"))
    else:
        notes += [texts("check.no_sources")] * (not generated.sources)
        notes += [texts("check.never_safe")] * bool(seen)
    text = "\n\n".join(filter(None, ["\n".join(found), reasons]))
    answer = context.answer(replace(generated, text=text), *dict.fromkeys(notes))
    return replace(answer, title=texts(f"ruling.{verdict}"))
