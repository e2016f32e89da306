"""The four ways in which a step can end. None of them holds LINE JSON."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from shared.turns import Plan, Step


@dataclass(frozen=True)
class Picker:
    """LINE's date and time picker. Times look like 2027-01-05T08:30, and have no zone."""

    initial: str = ""
    earliest: str = ""


@dataclass(frozen=True)
class Button:
    """Runs `steps` as a new turn, opens `url`, or with neither opens the location picker."""

    label: str
    steps: Plan = ()
    url: str = ""
    lasting: bool = False
    """On a card, which stays and works on desktop, instead of in the quick replies."""
    shared: bool = False
    """Joins the other parts' buttons of the same label, so that one tap runs them all."""
    only_for: str = ""
    """The one user who may tap it, if not everyone in the chat."""
    once: bool | None = None
    """Whether a second tap is refused. By default it is if a step is for an agent that `writes`."""
    choice: str = ""
    """Buttons of one answer with the same choice are alternatives: a tap uses them all up."""
    expires_at: float = 0
    """When it stops working, if sooner than its turn's record expires."""
    picker: Picker | None = None
    """Asks for a time first. The steps find it in `context.turn.picked`."""


@dataclass(frozen=True)
class Card:
    title: str
    text: str = ""
    buttons: tuple[Button, ...] = ()
    credit: str = ""


@dataclass(frozen=True)
class Source:
    title: str
    url: str


@dataclass(frozen=True)
class Material:
    """The page, file or photo behind an answer, kept so that a later question can use it."""

    kind: Literal["text", "photos", "recording", "youtube", "scan"]
    title: str = ""
    text: str = ""
    url: str = ""
    media: tuple[str, ...] = ()
    """LINE message ids, or addresses."""
    cut: bool = False
    """Whether the original has more than `text`."""
    table: bool = False
    """Whether it is a spreadsheet, whose figures are computed from the original."""


@dataclass(frozen=True)
class Media:
    """A file that the bot has made. `shared.media.publishing` gives it its address."""

    kind: Literal["picture", "sound"]
    url: str
    """Of a JPEG of up to 1 MB, which can be its own preview, or of an MP3."""
    milliseconds: int = 0


@dataclass(frozen=True)
class Answer:
    TYPE: ClassVar[str] = "answer"
    text: str = ""
    markdown: bool = False
    """True for a model's text. Anything else is shown exactly as it is."""
    title: str = ""
    link: str = ""
    notes: tuple[str, ...] = ()
    """Remarks of our own, such as what was cut, kept apart from a model's text."""
    sources: tuple[Source, ...] = ()
    cards: tuple[Card, ...] = ()
    buttons: tuple[Button, ...] = ()
    material: Material | None = None
    cut_off: bool = False
    """Whether the model stopped before it had finished."""
    outside: bool = False
    """Whether it was made from a page or photo that is not stored here as `material`."""
    joined_to: str = ""
    """The later turn that has taken this message over. The turn then sends nothing."""
    can_wait: bool = False
    """Not worth a push. In a turn that nobody is waiting for, it goes with the next reply."""
    media: tuple[Media, ...] = ()
    """Sent after the text."""
    warning: str = ""
    """Words of our own that go ahead of everything else, the title included."""
    covers: tuple[str, ...] = ()
    """Keys of the steps whose answers it has published as a page. The chat does not get those."""
    asks: "Ask | None" = None
    """A question that the answer itself puts. Later steps do not wait for the user's reply."""
    without_names: str = ""
    """Set if `text` has members' names, which are outside text. Its own agent reads this back."""

    @property
    def from_outside(self) -> bool:
        """Whether a stranger may have written what it was made from."""
        return any((self.outside, self.without_names, self.material, self.link, self.sources))

    @property
    def transcript(self) -> str:
        """The answer as a model is later shown it."""
        cards = [" ".join(f"{card.title} {card.text}".split()) for card in self.cards]
        pictures = ["[picture]" for each in self.media if each.kind == "picture"]
        lines = [self.warning, self.title, self.link, self.text, *pictures, *self.notes, *cards]
        return "\n".join(filter(None, lines))


@dataclass(frozen=True)
class Delegate:
    TYPE: ClassVar[str] = "delegate"
    steps: Plan
    text: str = ""
    """Shown ahead of the new steps' answers."""
    said: str = ""
    """What the user turned out to have said, as with a voice note."""


@dataclass(frozen=True)
class Ask:
    TYPE: ClassVar[str] = "ask"
    text: str
    resume: Step
    """Runs when the user answers, with their words in `Common.answer`."""
    wants_place: bool = False
    buttons: tuple[Button, ...] = ()


@dataclass(frozen=True)
class Failure:
    TYPE: ClassVar[str] = "failure"
    cause: str
    retry: bool = False
    detail: str = ""
    """For the agent's author: a traceback, or what was wrong with its outcome. It may quote a
    user, so the playground and `fanline trace` show it, and no chat or log does."""


Outcome = Answer | Delegate | Ask | Failure

NOTHING = Answer()
"""The outcome of a step that has nothing to say."""


class StepError(Exception):
    """Ends a step as a Failure, whose cause is the catalogue's text for `key`."""

    def __init__(self, key: str, *, retry: bool = False, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.retry = retry
        self.values = values
