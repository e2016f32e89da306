"""The ZIP archives of XML parts in which Office, OpenDocument and EPUB files are saved."""

import io
import itertools
import posixpath
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, TypeAlias
from urllib.parse import unquote

import lxml.etree

Element: TypeAlias = Any
"""An lxml element. The library ships no types."""

_PARSER = lxml.etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)


@dataclass(frozen=True)
class Relation:
    id: str
    kind: str
    """The last word of its type, such as "worksheet" or "image"."""
    part: str


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Office ignores case in part names, and some exporters write them with backslashes.
        self._entries = {e.filename.replace("\\", "/").lower(): e for e in self._zip.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    @property
    def parts(self) -> list[str]:
        return list(self._entries)

    @property
    def is_locked(self) -> bool:
        return any(entry.flag_bits & 1 for entry in self._entries.values())

    def start(self, part: str) -> bytes:
        """Enough of a part to tell what it is, or nothing if it is absent."""
        if part not in self:
            return b""
        with self.open(part) as stream:
            return stream.read(10_000)

    def size(self, part: str) -> int:
        return self._entries[part.lower()].file_size

    def open(self, part: str) -> IO[bytes]:
        return self._zip.open(self._entries[part.lower()])

    def read(self, part: str) -> bytes:
        return self._zip.read(self._entries[part.lower()])

    def xml(self, part: str) -> Element:
        """A part that is absent reads as an empty element."""
        return parsed(self.read(part) if part in self else b"<absent/>")

    def relations(self, part: str = "") -> list[Relation]:
        """The parts that `part` refers to. By default, those that the archive itself does."""
        folder = posixpath.dirname(part)
        return [
            Relation(
                each.get("Id", ""),
                each.get("Type", "").rpartition("/")[2],
                posixpath.normpath(
                    posixpath.join("/", folder, unquote(each.get("Target", "")))
                ).lstrip("/"),
            )
            for each in self._relationships(part)
            if each.get("TargetMode") != "External"
        ]

    def addresses(self, part: str) -> dict[str, str]:
        """The links from `part` to outside the archive, by their ids."""
        links = (e for e in self._relationships(part) if e.get("TargetMode") == "External")
        return {each.get("Id", ""): each.get("Target", "") for each in links}

    def _relationships(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        return self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))

    def related(self, part: str, *kinds: str) -> list[str]:
        return [each.part for each in self.relations(part) if each.kind in kinds]

    def related_xml(self, part: str, kind: str) -> Element:
        return self.xml(next(iter(self.related(part, kind)), ""))

    def with_parts(self, replaced: Mapping[str, bytes]) -> bytes:
        """A copy of the archive with new contents for some parts."""
        new = {part.lower(): data for part, data in replaced.items()}
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
            for part, entry in self._entries.items():
                copy.writestr(entry.filename, new.get(part) or self.read(part))
        return saved.getvalue()


def parsed(xml: bytes) -> Element:
    return lxml.etree.fromstring(xml, _PARSER)


def detached(elements: Iterable[Element]) -> Iterator[Element]:
    """Takes each element out of a tree that is still being parsed, so that it can be freed.

    It stays one element behind, because lxml may still be writing next to the latest one.
    """
    padded: Iterable[Element] = itertools.chain(elements, [None])
    for element, _ in itertools.pairwise(padded):
        element.getparent().remove(element)
        yield element


def serialised(root: Element) -> bytes:
    return bytes(lxml.etree.tostring(root, encoding="utf-8"))


def name_of(element: Element) -> str:
    """Its tag without the namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute in any namespace."""
    found = element.items() if element is not None else ()
    return next((value for key, value in found if key.rpartition("}")[2] == name), default)


def relation_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def is_on(flag: Element | None) -> bool:
    """In Office XML, <strike/> is on and <strike val="0"/> is off."""
    return flag is not None and attribute(flag, "val") not in ("0", "false", "off")


def paragraphs_text(element: Element) -> str:
    """The text of Word's or DrawingML's paragraphs, a line to each."""
    pieces = element.iter("{*}p", "{*}t", "{*}br", "{*}tab")
    return "".join((each.text or "") if name_of(each) == "t" else "\n" for each in pieces).strip()
