"""The model behind the real triage, chat and learning code. It repeats every marker it is shown."""

import json
from collections.abc import Callable

from shared.outcomes import StepError
from shared.prompts import Call, Generated, Prompt, Said
from tests.simulation.chaos import Chaos
from tests.simulation.markers import Markers, markers_in
from tests.simulation.script import Part, Script, showing


class Model:
    """Takes the place of `shared.clients.gemini.Gemini`. Asked twice, it may decide differently."""

    def __init__(self, chaos: Chaos, script: Script, markers: Markers) -> None:
        self._chaos = chaos
        self._kernel = chaos.kernel
        self._script = script
        self._markers = markers

    def generate(self, prompt: Prompt, deadline: float, spent: Callable[..., None]) -> Generated:
        turn = self._kernel.process.turn
        said = (each for each in prompt.contents if isinstance(each, Said))
        texts = [part for each in said for part in each.parts if isinstance(part, str)]
        whole = "\n".join([prompt.system, *texts])
        assert turn
        repeated = self._markers.prompted(turn.chat, self._kernel.now(), whole)
        if prompt.schema:
            self._think(5, deadline)
            return _learned(texts[-1])
        parts = self._script.named_in(texts[-1])
        answer = " ".join([showing(parts), *repeated])
        if not prompt.functions:
            self._think(parts[-1].seconds, deadline)
            return Generated(answer)
        self._think(self._chaos.random.uniform(0.2, 1.5), deadline)
        if prompt.fast and self._chaos.happens(0.04):
            self._chaos.counts["triage failed"] += 1
            self._think(self._chaos.random.choice((0, 10)), deadline)
            raise StepError("model.empty")
        if "Pending question" in whole and "whether to make the changes" not in whole:
            return _hand_over("chat", parts[-1], answers_question=True)
        return self._triage(parts[-1], answer, may_wait=len(prompt.functions) > 1)

    def _triage(self, part: Part, answer: str, *, may_wait: bool) -> Generated:
        chaos = self._chaos
        if part.kind == "begins":
            if not may_wait or chaos.happens(0.1):
                return Generated(answer)
            ready = {"if_nothing_follows": answer} if chaos.happens(0.5) else {}
            return Generated("", calls=(Call("wait_for_more", ready),))
        if part.stores:
            return _hand_over("notes", part)
        if part.kind != "answers" or part.reads == "records":
            return _hand_over("location", part)
        return Generated(answer) if chaos.happens(0.2) else _hand_over("chat", part)

    def _think(self, seconds: float, deadline: float) -> None:
        left = max(deadline - self._kernel.now(), 0)
        self._kernel.sleep(min(seconds, left))
        if seconds > left:
            raise TimeoutError


def _hand_over(agent: str, part: Part, **options: object) -> Generated:
    arguments = {"agent": agent, "request": part.words, "answers_question": False, **options}
    return Generated("", calls=(Call("hand_over", arguments),))


def _learned(messages: str) -> Generated:
    """A fact from each of the numbered messages."""
    lines = filter(None, map(markers_in, messages.splitlines()))
    facts = [
        {"text": f"likes {' '.join(found)}", "messages": [number], "replaces": []}
        for number, found in enumerate(lines, 1)
    ]
    return Generated(json.dumps({"facts": facts}))
