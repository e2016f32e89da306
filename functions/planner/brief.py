"""What one planning round hands to the next, in its step's arguments."""

from dataclasses import dataclass

from shared.turns import Step

MAX_STEPS = 12
MAX_ROUNDS = 3
ASKED = "(Asked: "


@dataclass(frozen=True)
class Brief:
    message: str
    """What the user asked, with any questions that they have answered since."""
    research: bool = False
    round: int = 1
    used: int = 0
    """Steps planned in earlier rounds."""

    @classmethod
    def of(cls, step: Step) -> "Brief":
        args = step.args
        message = args.get("message", step.request)
        if "answer" in args:
            asked = " ".join(args.get("asked", "").split())
            message += f"\n{ASKED}{asked})\n{args['answer'] or '(shared a location)'}"
        research = args.get("command") == "research"
        return cls(message, research, int(args.get("round", 1)), int(args.get("used", 0)))

    @property
    def own_words(self) -> str:
        """The message without the planner's questions."""
        return "\n".join(line for line in self.message.split("\n") if not line.startswith(ASKED))

    def as_args(self) -> dict[str, str]:
        return {
            "message": self.message,
            "command": "research" if self.research else "plan",
            "round": str(self.round),
            "used": str(self.used),
        }
