"""The model as tests script it. A call that was not scripted fails the test."""

import json
import re
from collections import defaultdict, deque

from infra.standins.gemini import called, failed, said


def hand_over(agent, request, **options):
    """One of triage's calls."""
    return ("hand_over", {"agent": agent, "request": request, **options})


class Model:
    """Triage has a script of its own, so that a test's other answers do not depend on it.

    An answer is a text, a candidate, an HTTP response, or a function from the request to one.
    """

    def __init__(self):
        self.calls = []
        """Every request except triage's."""
        self.triages = []
        self.script = deque()
        self.otherwise = None
        """The answer once the script is used up, for a test with many like calls."""
        self.triage_otherwise = None
        self.unscripted = []
        self._triage_script = defaultdict(deque)

    def will(self, *answers):
        self.script.extend(answers)

    def will_plan(self, *steps, action="run", text=""):
        """Each step is (id, agent, request, *after)."""
        planned = [{"id": s[0], "agent": s[1], "request": s[2], "after": s[3:]} for s in steps]
        self.will(json.dumps({"action": action, "text": text, "steps": planned}))

    def will_triage(self, *answers, of=None):
        """The next answers of triage: to the message `of`, or else to whichever comes."""
        self._triage_script[of].extend(answers)

    def will_hand_over(self, agent, request=None, *, of=None, **options):
        """With no `request`, triage passes the user's words on as they are."""
        self.will_triage(handing_over(agent, request, **options), of=of)

    def sent(self, index=-1):
        """One request as a single string, to look for text in."""
        return json.dumps(self.calls[index].body, ensure_ascii=False)

    def __call__(self, asked):
        if names := out_of_order(asked.schema, asked.system):
            self.unscripted.append(f"The prompt lists {names} in another order than its schema.")
        if "hand_over" in asked.functions:
            self.triages.append(asked)
            script = self._triage_script[asked.texts[-1]] or self._triage_script[None]
            answer = script.popleft() if script else self.triage_otherwise
        else:
            self.calls.append(asked)
            answer = self.script.popleft() if self.script else self.otherwise
        answer = answer(asked) if callable(answer) else answer
        if answer is None:
            self.unscripted.append(f"{asked.system[-200:]!r} <- {asked.texts[-1:]!r}")
            return failed(400, "The test did not script this call.")
        return said(answer) if isinstance(answer, str) else answer


def out_of_order(schema, system):
    """Fields that begin lines of the prompt in another order than the model has to write them."""
    properties = schema.get("properties", {})
    heads = dict.fromkeys(re.findall(r"^(?:- )?`?(\w+)`?[:,]", system, re.MULTILINE))
    listed = [name for name in heads if name in properties]
    if listed != [name for name in properties if name in listed]:
        return listed
    inner = (each.get("items", each) for each in properties.values())
    return next(filter(None, (out_of_order(each, system) for each in inner)), [])


def handing_over(agent, request=None, **options):
    return lambda asked: called([hand_over(agent, request or asked.texts[-1], **options)])
