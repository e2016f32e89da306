"""Signs of a scam that code can see in a link and a model cannot.

They follow from the addresses and the page alone, so they may be cached with a shared summary.
Finding none proves nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from shared.evidence import domains
from shared.evidence.domains import Sign
from shared.evidence.institutions import is_known, owner
from shared.evidence.pages import Page
from shared.texts import Texts

_DECEPTIONS = {"disguised", "look_alike", "mixed_alphabets"}


@dataclass(frozen=True)
class Evidence:
    domain: str
    """The registered domain at which the redirects ended."""
    signs: tuple[Sign, ...]
    strong: bool
    """Whether no honest page would show these signs. Only then does code give the verdict."""

    def lines(self, texts: Texts) -> list[str]:
        return [
            texts(f"sign.{each.kind}", domain=unlinked(each.domain), other=each.other)
            for each in self.signs
        ]


def examine(trail: Sequence[str], page: Page | None = None) -> Evidence:
    """`trail` is the link and each address that it led to. A dead link has no `page`."""
    page = page or Page()
    first, last = domains.host_of(trail[0]), domains.host_of(trail[-1])
    domain = domains.registered(last)
    signs = [sign for url in trail for sign in domains.signs(url)]
    if domains.registered(first) != domain:
        signs.insert(0, Sign("redirected", domain))
    if institution := owner(last):
        signs.append(Sign("official", domain, institution.names[0]))
    if not is_known(last):
        if page.poses or (page.names and page.asks_for):
            signs.append(Sign("claims" if page.poses else "mentions", domain, page.names))
        signs += [Sign(f"asks_{each}") for each in page.asks_for]
    kinds = {sign.kind for sign in signs}
    contrived = any(sign.contrived and sign.domain == domain for sign in signs)
    # On a long page, a login form may be in the corner of anybody's article.
    collects = "asks_card" in kinds or (page.is_bare and kinds & {"asks_code", "asks_password"})
    strong = bool(kinds & _DECEPTIONS or (("claims" in kinds or contrived) and collects))
    return Evidence(domain, tuple(dict.fromkeys(signs)), strong)


def unlinked(domain: str) -> str:
    """Written so that LINE does not make a link of it."""
    return domain.replace(".", "[.]")


def warning(found: Evidence, texts: Texts) -> str:
    """Empty unless the signs are strong."""
    lines = [texts("scam.heading"), *(f"• {line}" for line in found.lines(texts))]
    return "\n".join([*lines, texts("scam.advice")]) if found.strong else ""
