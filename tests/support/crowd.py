"""Strangers sending the dearest requests, to as many instances as a deployment would start."""

import json
import random
from collections import Counter
from functools import cache

from infra.loopback import json_response
from infra.standins.gemini import called, said
from shared import manifest
from shared.costs import prices
from shared.costs.prices import Usage
from tests.support import media
from tests.support.model import handing_over

STORE_SECONDS = 0.02
SEARCHES = 5
REQUESTS = {
    "question": lambda person, n: person.text(f"第 {n} 個問題"),
    "plan": lambda person, n: person.text(f"/plan 第 {n} 個計畫"),
    "video": lambda person, n: person.text(f"https://youtu.be/{person.user[-9:]}{n % 100:02}"),
    "picture": lambda person, n: person.text(f"/draw 第 {n} 隻貓"),
    "check": lambda person, n: person.text(f"/check 第 {n} 個傳言"),
    "photo": lambda person, n: person.photo(media.image(size=(8, 8))),
}


class Crowd:
    """Scripts a staged bot's model to be as dear as it can be, and adds up the real bill."""

    def __init__(self, bot, seed=0):
        self.bot, self.bill, self.instances = bot, 0.0, set()
        random.seed(seed)  # The bot's pauses draw on it too.
        bot.model.triage_otherwise = lambda asked: self._billed(
            asked, handing_over("chat")(asked), 1, Usage(asked.model, 3000, 50)
        )
        bot.model.otherwise = self._answer
        self._spread(bot.sandbox)

    def send(self, people, kinds):
        """Everyone sends one request of each kind, all at the same moment."""
        events = [REQUESTS[kind](each, n) for n, kind in enumerate(kinds) for each in people]
        for event in events:
            self.bot.post(event)
        return events

    def _answer(self, asked):
        fields, seconds = asked.schema_fields, random.uniform(5, 40)
        if fields:
            steps = [{"id": f"s{n}", "agent": "chat", "request": f"問題 {n}"} for n in range(12)]
            answer = {"action": "run", "steps": steps} if "steps" in fields else {"action": "make"}
            text = json.dumps({"facts": []} if "facts" in fields else answer)
            return self._billed(asked, said(text), 2, Usage(asked.model, 3000, 500))
        if asked.makes == "IMAGE":
            usage = Usage(asked.model, 100, 1120, image_tokens=1120)
            return self._billed(asked, media.picture(), seconds, usage)
        queries = [f"q{n}" for n in range(SEARCHES * ("googleSearch" in asked.tools))]
        read = 180_000 if any("fileData" in part for part in asked.parts) else 4000
        written = asked.body["generationConfig"]["maxOutputTokens"]
        usage = Usage(asked.model, read, written, len(queries))
        answer = said("答案", groundingMetadata={"webSearchQueries": queries})
        if "search_the_web" in asked.functions:
            answer = called([("search_the_web", {})])
        return self._billed(asked, answer, seconds, usage)

    def _billed(self, asked, candidate, seconds, usage):
        self.bill += prices.cost([usage])
        self.bot.kernel.sleep(seconds)
        counts = {
            "promptTokenCount": usage.input_tokens,
            "candidatesTokenCount": usage.output_tokens,
            "candidatesTokensDetails": [{"modality": "IMAGE", "tokenCount": usage.image_tokens}],
        }
        return json_response({"candidates": [candidate], "usageMetadata": counts})

    def _spread(self, stage):
        """Each request goes to the least busy of its function's `max_instances`, or waits."""
        kernel, busy = stage.kernel, Counter()

        @cache
        def instance(name, number):
            stage._start_instances()
            made, stage._handler = stage._handler(name), handler
            return made

        def handler(name):
            function = manifest.functions()[name]
            each = [(name, number) for number in range(function.max_instances)]

            def handle(request):
                while busy[chosen := min(each, key=busy.__getitem__)] >= function.concurrency:
                    kernel.sleep(1)
                busy[chosen] += 1
                self.instances |= {chosen} if "model" in function.rights else set()
                try:
                    return instance(*chosen)(request)
                finally:
                    busy[chosen] -= 1

            return handle

        def slowed(real):
            return lambda *arguments: (kernel.sleep(STORE_SECONDS), real(*arguments))[1]

        stage._handler = handler
        stage.store.add, stage.store.sums = slowed(stage.store.add), slowed(stage.store.sums)
