"""Answers about a period: the figure first, and then a card with bars by category or person."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice

from functions.ledger import limits, periods, writing
from functions.ledger.book import Book, month_of
from functions.ledger.kinds import Entry, Limit, categories, money
from functions.ledger.kinds.entries import in_order
from functions.ledger.kinds.people import Person, name_key
from functions.ledger.kinds.totals import Latest, Sum
from functions.ledger.reading import Question
from functions.ledger.roster import Roster
from shared.arguments import Common, Tap
from shared.base import codec
from shared.outcomes import Answer, Button, Card, StepError
from shared.records import Record
from shared.turns import Step

MAX_SEARCHED = 10_000
"""Entries that one question may read. Only a word, or a list, makes it read any."""
PAGE_SIZE = 30
LARGEST = 10
MAX_BARS = 16
BAR_WIDTH = 12


@dataclass(frozen=True)
class Page:
    """What a button that lists entries holds."""

    question: Question
    skip: int = 0


def month(day: date, book: Book, roster: Roster) -> Answer:
    """With a comparison to the month before."""
    first, last = month_of(day)
    before = [str(each) for each in month_of(first - timedelta(1))]
    question = Question("spent", str(first), str(last))
    if first > writing.FIRST_DAY:
        question = replace(question, versus_first=before[0], versus_last=before[1])
    return Report(question, book, roster, unasked_versus=True).answer()


class Report:
    def __init__(
        self, question: Question, book: Book, roster: Roster, unasked_versus: bool = False
    ) -> None:
        self._book, self._texts, self._unasked_versus = book, book.context.texts, unasked_versus
        self._first, self._last = periods.between(question.first, question.last, book)
        self._category = writing.category_of(question.category, question.own_category)
        self._words = [each for each in question.words if name_key(each)]
        self._people: set[str] = set()
        if question.person:
            person = roster.named(question.person)
            member = roster.member(person)
            if not member and not person.user:
                raise StepError("ledger.no_such_person", name=person.name)
            self._people = member.keys if member else {person.key}
            question = replace(question, person=person.label(self._texts))
        self._question = replace(question, first=str(self._first), last=str(self._last))
        self._scope = (question.person, categories.label(self._category, self._texts))
        self._about = self._named(*self._scope, "/".join(self._words))
        self._period = periods.name(self._first, self._last, book)
        is_earning = self._category in set(categories.EARNING) - {categories.OTHER}
        topic = "income" if is_earning else question.topic
        self._flow = topic if topic in ("income", "paid", "net") else "spent"
        self._by_person = not self._people and (question.by_person or self._flow == "paid")
        self._notes: list[str] = []

    def answer(self) -> Answer:
        if self._question.topic in ("entries", "largest"):
            return self.listing(0)
        sums, texts = self._sums(self._first, self._last), self._texts
        lines = [*self._headline(sums), *self._comparison(sums)]
        is_month = (self._first, self._last) == month_of(self._first)
        if is_month and self._flow == "spent" and not (self._words or self._people):
            kept = (each.value for each in self._book.context.records(Limit))
            wanted = [each for each in kept if self._category in ("", each.category)]
            if self._first <= self._book.today <= self._last:
                lines += [limits.standing(each, sums, texts) for each in wanted]
        cards = (self._card(sums),) if sums and self._flow != "net" else ()
        turning = self._turning() if is_month and not self._about else ()
        return Answer("\n".join(lines), notes=tuple(self._notes), cards=cards, buttons=turning)

    def listing(self, skip: int) -> Answer:
        found, texts = self._entries(self._first, self._last), self._texts
        if is_largest := self._question.topic == "largest":
            spending = (each for each in found if each.value.type == "expense")
            page = sorted(spending, key=lambda each: -each.value.cost.amount)[:LARGEST]
        else:
            page = list(islice(in_order(found, newest_first=True), skip, skip + PAGE_SIZE + 1))
        key = "ledger.largest" if is_largest else "ledger.entries"
        heading = texts(key, period=self._period, about=self._about) if page else self._nothing()
        lines = [each.value.line(self._book.context.reader) for each in page[:PAGE_SIZE]]
        more = self._list_button("button.earlier_entries", skip + PAGE_SIZE)
        buttons = (more,) if len(page) > PAGE_SIZE else ()
        return Answer("\n".join([heading, *lines]), notes=tuple(self._notes), buttons=buttons)

    def _named(self, *parts: str) -> str:
        what = " ".join(filter(None, parts))
        return self._texts("ledger.about", what=what) if what else ""

    def _nothing(self) -> str:
        """Not $0, since the user may mean another chat's ledger."""
        if not self._book.context.derived(Latest).added:
            self._notes.append(self._texts("ledger.each_its_own"))
        return self._texts("ledger.none", period=self._period, about=self._about)

    def _headline(self, sums: list[Sum]) -> list[str]:
        if not sums:
            return [self._nothing()]
        texts, amount = self._texts, money.shown(self._total(sums))
        sides = {flow: money.shown(self._total(sums, flow)) for flow in ("income", "spent")}
        key = f"ledger.total_{self._flow}"
        lines = [texts(key, period=self._period, about=self._about, amount=amount, **sides)]
        if self._by_person and (ranked := self._ranked(sums)):
            most = ranked[0][1]
            names = texts("common.comma").join(name for name, n in ranked if n == most)
            lines.append(texts("ledger.most", names=names, amount=money.shown(most)))
        return lines

    def _sums(self, first: date, last: date) -> list[Sum]:
        sums: Iterable[Sum] = Entry.sums(self._book.sums, first, last)
        if self._words:
            chat = self._book.context.turn.chat
            sums = (each for e in self._entries(first, last) for each in e.value.figures(chat))
        return [
            each._replace(flow="spent") if self._people and each.flow == "others" else each
            for each in sums
            if self._category in ("", each.category)
            and (not self._people or each.person in self._people)
        ]

    def _entries(self, first: date, last: date) -> Iterator[Record[Entry]]:
        """Those that match. It stops between two days, so that it can say where."""
        words, chat, day = [name_key(each) for each in self._words], self._book.sums.chat, ""
        for number, record in enumerate(self._book.entries(first, last)):
            entry = record.value
            if number >= MAX_SEARCHED and entry.day != day:
                since = self._book.day(date.fromisoformat(day))
                self._notes.append(self._texts("ledger.searched", limit=MAX_SEARCHED, day=since))
                return
            day, text = entry.day, name_key(entry.text)
            if self._category not in ("", entry.category):
                continue
            if words and not any(word in text for word in words):
                continue
            if not self._people or self._people & {
                *(each.person for each in entry.figures(chat)),
                *(person.key for person, _ in entry.owed),
            }:
                yield record

    def _total(self, sums: Iterable[Sum], flow: str = "") -> int:
        flow = flow or self._flow
        signs = {"income": 1, "spent": -1} if flow == "net" else {flow: 1}
        return sum(each.amount * signs.get(each.flow, 0) for each in sums)

    def _comparison(self, sums: list[Sum]) -> list[str]:
        """A period that is still running is also set against as many days of the other."""
        question, book = self._question, self._book
        if not (question.versus_first and question.versus_last):
            return []
        first, last = periods.between(question.versus_first, question.versus_last, book)
        other = self._sums(first, last)
        if self._unasked_versus and not other:
            return []
        lines = [self._versus(periods.name(first, last, book), sums, other)]
        so_far = first + (book.today - self._first)
        if self._first <= book.today < self._last and so_far < last:
            until_now = [each for each in sums if each.day <= str(book.today)]
            until_then = [each for each in other if each.day <= str(so_far)]
            line = self._versus(periods.name(first, so_far, book), until_now, until_then)
            lines.append(self._texts("ledger.same_days", line=line))
        return lines

    def _versus(self, period: str, sums: list[Sum], other: list[Sum]) -> str:
        gap, amount = self._total(sums) - self._total(other), money.shown(self._total(other))
        key = "ledger.more" if gap > 0 else "ledger.less" if gap else "ledger.level"
        return self._texts(key, period=period, amount=amount, gap=money.shown(abs(gap)))

    def _ranked(self, sums: list[Sum]) -> list[tuple[str, int]]:
        """By category or person, the highest first."""
        texts, totals, names = self._texts, Counter[str](), {}
        flows: set[str] = {self._flow}
        if self._by_person:
            flows |= {"others"} if self._flow == "spent" else set()
            names = {Person(user=self._book.sums.chat).key: texts("ledger.me")}
            for member in Entry.members(self._book.sums):
                names |= dict.fromkeys(member.keys, member.person.label(texts))
        for each in (each for each in sums if each.flow in flows):
            name = names.get(each.person) or texts("ledger.unnamed")
            label = name if self._by_person else categories.label(each.category, texts)
            totals[label] += each.amount
        return sorted(totals.items(), key=lambda each: (-each[1], each[0]))

    def _card(self, sums: list[Sum]) -> Card:
        texts, total, ranked = self._texts, self._total(sums), self._ranked(sums)
        if rest := ranked[MAX_BARS:]:
            ranked[MAX_BARS:] = [(texts("ledger.the_rest"), sum(amount for _, amount in rest))]
        lines, positive = [], sum(max(amount, 0) for _, amount in ranked)
        for label, amount in ranked:
            if amount > 0 and len(ranked) > 1:
                lines.append(f"{label} {money.shown(amount)} · {amount / positive:.0%}")
                lines.append("▇" * max(round(BAR_WIDTH * amount / max(n for _, n in ranked)), 1))
            elif amount and (self._by_person or not self._category):
                lines.append(f"{label} {money.shown(amount)}")
        lines.append("")
        days = (min(self._last, self._book.today) - self._first).days + 1
        if self._flow == "spent" and (count := self._total(sums, "count")) and days > 0:
            daily = money.shown(round(total / days))
            lines.append(texts("ledger.count", count=count, daily=daily))
        if self._flow == "spent" and (income := self._total(sums, "income")):
            net = money.shown(income - total)
            lines.append(texts("ledger.net", income=money.shown(income), net=net))
        title = f"{self._period}{self._named(*self._scope)}"
        title = texts("ledger.by_person", title=title) if self._by_person else title
        return Card(title, "\n".join(lines).strip(), (self._list_button("button.entries", 0),))

    def _list_button(self, key: str, skip: int) -> Button:
        page = codec.dumps(Page(replace(self._question, topic="entries"), skip)).decode()
        step = Step("1", self._book.context.step.agent, page, Common("entries").stored())
        return Button(self._texts(key), (step,), once=False)

    def _turning(self) -> tuple[Button, ...]:
        """To the months on either side."""
        days = (self._first - timedelta(1), self._last + timedelta(1))
        return tuple(
            Button(
                periods.name(*month_of(day), self._book),
                (Tap(action="month", ids=(f"{day:%Y-%m}",)).step(self._book.context.step.agent),),
            )
            for day in days
            if writing.FIRST_DAY <= day <= self._book.today
        )
