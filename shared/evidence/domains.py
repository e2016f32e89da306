"""Signs of a scam in the address alone. Nothing here touches the network."""

import contextlib
import ipaddress
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote, urlsplit

from shared.evidence.institutions import institutions, is_known
from shared.text import addresses

MIN_BRAND_CHARS = 6
"""A shorter name, such as the `bot` of bot.com.tw, is part of too many innocent ones."""
_GOVERNMENT = "gov.tw"
_BEFORE_GOV = re.compile(r"\b([a-z]{1,63}?)[.-]?gov(?:tw)?\b")
_LOOKS_LIKE = str.maketrans(
    "асԁеһіјкӏморԛѕтυуԝхαεικνορτχıɡ0135i", "acdehljklmopqstuywxaelkvoptxlgolesl"
)


@dataclass(frozen=True)
class Sign:
    kind: str
    """The catalogue words it as `sign.<kind>`."""
    domain: str = ""
    other: str = ""
    """The official domain or the institution that it concerns."""
    contrived: bool = False
    """For a similar name: whether nobody would choose it except to be mistaken for the other."""


def host_of(url: str) -> str:
    """As a browser would show it: in lower case, with punycode decoded."""
    labels = unicodedata.normalize("NFKC", addresses.host(_as_browsed(url))).lower().split(".")
    for number, label in enumerate(labels):
        if label.startswith("xn--"):
            with contextlib.suppress(UnicodeError):
                labels[number] = label[4:].encode("ascii").decode("punycode")
    return ".".join(labels)


def registered(host: str) -> str:
    """The registrable domain. Its owner can put any subdomain in front of it."""
    return host if _is_number(host) else addresses.suffixes().privatesuffix(host) or host


def signs(url: str) -> Iterator[Sign]:
    host = host_of(url)
    if not host or is_known(host):
        return
    domain = registered(host)
    if _is_number(host):
        yield Sign("number", domain)
    # In `https://bank.com@example.com`, all before the @ is only a user name.
    user = unquote(urlsplit(_as_browsed(url)).username or "").lower()
    if official := _spelled_in(f"{user}.{host}") or _domain_in(user, domain):
        yield Sign("disguised", domain, official)
    elif imitation := _imitation(host, domain):
        yield imitation
    if any(map(_mixes_alphabets, host.split("."))):
        yield Sign("mixed_alphabets", domain)
    elif not host.isascii():
        yield Sign("punycode", domain)


def _as_browsed(url: str) -> str:
    """A browser ends the host at a backslash, and Python does not."""
    return url.replace("\\", "/")


def _domain_in(user: str, real: str) -> str:
    named = addresses.suffixes().privatesuffix(user, accept_unknown=False)
    return named if named and named != real else ""


def _spelled_in(name: str) -> str:
    """An official domain that is only a part of the name, as in `post.gov.tw.example.com`."""
    dotted = _skeleton(f".{name}.").replace("-", ".")
    for official, skeleton in {**_official_domains(), _GOVERNMENT: _GOVERNMENT}.items():
        spelled = f".{skeleton}.".replace("-", ".")
        # `chat-bot.com.tw` and `apple.com.cn` are not disguises, so a further name must follow.
        further = r"(?!$)" if official.endswith(".tw") else r"(?!$|[a-z]{2}\.$)"
        further = "" if official == _GOVERNMENT else further
        if spelled in dotted and re.search(re.escape(spelled) + further, dotted):
            return official
    return ""


def _imitation(host: str, domain: str) -> Sign | None:
    words = re.split(r"[.-]", host)
    domain_skeleton, word_skeletons = _skeleton(domain), {word: _skeleton(word) for word in words}
    # As in `mvdis-gov.top`. The suffix is left out, or another country's post.gov.hk would count.
    agencies = _BEFORE_GOV.findall(host.removesuffix(domain.partition(".")[2]))
    for official, skeleton in _official_domains().items():
        brand, brand_skeleton = official.partition(".")[0], skeleton.partition(".")[0]
        if official.endswith(_GOVERNMENT) and brand in agencies:
            return Sign("similar", domain, official, contrived=True)
        alike = [domain.partition(".")[0]] * (domain_skeleton == skeleton)
        if len(brand) >= MIN_BRAND_CHARS:
            alike += [w for w in words if w != brand and word_skeletons[w] == brand_skeleton]
        # An i for an l can be an honest word, as `postmail` is beside `postmall`.
        if any(word.replace("i", "l") != brand.replace("i", "l") for word in alike):
            return Sign("look_alike", domain, official)
        near = [w for w in words if len(brand) >= 8 and w != brand and _one_edit_apart(w, brand)]
        if alike or near or (len(brand) >= MIN_BRAND_CHARS and {brand, f"{brand}tw"} & {*words}):
            shuffled = any(sorted(word) == sorted(brand) for word in near)
            return Sign("similar", domain, official, contrived=shuffled)
    return None


def _one_edit_apart(word: str, brand: str) -> bool:
    """Whether they differ by one added, dropped, changed or moved letter."""

    def shortened(text: str) -> set[str]:
        return {text[:n] + text[n + 1 :] for n in range(len(text) + 1)}

    return abs(len(word) - len(brand)) <= 1 and bool(shortened(word) & shortened(brand))


def _skeleton(name: str) -> str:
    """A key that is equal for names which look alike, such as `rn` and `m`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return plain.translate(_LOOKS_LIKE).replace("rn", "m").replace("vv", "w")


def _mixes_alphabets(label: str) -> bool:
    alphabets = {unicodedata.name(character, "").partition(" ")[0] for character in label}
    return "LATIN" in alphabets and bool(alphabets & {"CYRILLIC", "GREEK"})


def _is_number(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return False


@cache
def _official_domains() -> dict[str, str]:
    """Each with its skeleton."""
    return {domain: _skeleton(domain) for each in institutions() for domain in each.domains}
