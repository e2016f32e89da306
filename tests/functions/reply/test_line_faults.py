"""LINE and the queue misbehaving inside the reply window."""

import pytest

from infra.loopback import Response
from shared.conversation.sessions import Session
from shared.hosting.worker import MAX_ATTEMPTS
from tests.support.model import handing_over

pytestmark = pytest.mark.bot(to="chat")


def means(reply):
    return [each.via for each in reply.deliveries]


@pytest.mark.parametrize(
    ("faults", "via"),
    [
        (["500"], "reply"),
        (["429", "500", "500"], "reply"),
        (["accept then 500"], "reply"),
        (["accept then hang up"], "reply"),
        (["bad token"], "push"),
    ],
    ids=str,
)
def test_a_failing_reply_ends_in_one_answer(bot, faults, via):
    person = bot.person()
    bot.line.faults["reply"].extend(faults)
    bot.model.will("The answer")

    bot.say(person, "hello")

    assert (means(bot.received(person)), bot.received(person).text) == ([via], "The answer")


@pytest.mark.parametrize("fault", ["500", "429", "accept then 500", "accept then hang up"])
def test_a_failing_push_ends_in_one_answer(bot, fault):
    bot.model.will("The answer")
    person = bot.person()
    bot.line.faults["reply"].append("bad token")
    bot.line.faults["push"].append(fault)

    bot.say(person, "hello")

    assert (means(bot.received(person)), bot.line.quota_used) == (["push"], 1)


def test_an_answer_wrongly_presumed_delivered_can_be_recovered(bot):
    person = bot.person()
    bot.line.faults["reply"].extend(["500", "bad token"])
    bot.model.will("The answer")

    assert bot.say(person, "hello").deliveries == []
    later = bot.say(person, "/status")

    assert bot.tap(person, later, bot.texts("button.see_parked")).text == "The answer"


def test_the_monthly_quota_is_not_retried_and_the_answer_rides_on_the_next_reply(bot):
    person = bot.person()
    label = bot.texts("button.see_parked")
    bot.line.quota = 0
    bot.line.faults["reply"].append("bad token")
    bot.model.will("The answer")

    assert bot.say(person, "hello").deliveries == []
    later = bot.say(person, "/status")

    assert [r.status for r in bot.line.refused if r.chat == person.chat] == [400, 429]
    assert "The answer" not in later.text
    assert bot.tap(person, later, label).text == "The answer"
    bot.until(lambda: not bot.documents.get(Session, person.chat).parked, "it to be cleared")
    assert label not in bot.say(person, "/status").labels


def test_a_parked_answer_is_offered_until_an_offer_is_confirmed(bot):
    person = bot.person()
    bot.line.quota = 0
    bot.line.faults["reply"].extend(["bad token", "bad token"])
    bot.model.will("First", "Second")
    bot.say(person, "one")
    bot.say(person, "two")

    later = bot.say(person, "/status")

    first, second = (bot.tap(person, later, label).text for label in later.labels)
    assert (first, second.splitlines()[0]) == ("First", "Second")


def test_a_refused_card_is_sent_as_text_whose_typed_code_works(bot):
    person = bot.person()
    paragraphs = [f"<{n}>" + "字" * 4000 for n in range(6)]
    bot.model.will("\n\n".join(paragraphs))
    bot.line.faults["reply"].append("malformed")

    first = bot.say(person, "hello")
    rest = bot.say(person, first.text[first.text.index("/more ") :])

    assert {message["type"] for message in first.messages} == {"text"}
    assert [(first.text + rest.text).count(each) for each in paragraphs] == [1] * 6


def test_more_buttons_page_through_a_long_answer(bot):
    person, more = bot.person(), bot.texts("button.more")
    paragraphs = [f"<{n}>" + "𠮷" * 2000 for n in range(11)]
    bot.model.will("\n\n".join(paragraphs))

    pages = [bot.say(person, "hello")]
    while pages[-1].buttons(more):
        pages.append(bot.tap(person, pages[-1], more))

    texts = [m["text"] for page in pages for m in page.messages if m["type"] == "text"]
    assert (texts, len(pages), len(bot.model.calls)) == (paragraphs, 3, 1)


def test_an_event_first_seen_as_a_redelivery_is_answered(bot):
    event = bot.person().text("hello")
    event["deliveryContext"]["isRedelivery"] = True
    event["timestamp"] -= 5 * 60 * 1000
    bot.model.will("The answer")

    reply = bot.send(event)

    assert (means(reply), reply.text) == (["reply"], "The answer")


def test_a_duplicate_event_gives_one_reply_and_one_model_call(bot):
    person = bot.person()
    event = person.text("hello")
    bot.model.will(bot.after(5, "The answer"))

    bot.post(event, event)
    bot.until(lambda: bot.model.calls)
    bot.post(event)
    bot.answer_to(event)
    bot.post(event)
    bot.say(person, "/status")

    assert bot.received(person).text.count("The answer") == len(bot.model.calls) == 1
    assert means(bot.received(person)) == ["reply", "reply"]


def test_the_loading_animation_shows_only_in_a_direct_chat(bot):
    bot.model.will(bot.after(5, "In the group"))
    person, member = bot.person(), bot.group()[0]
    bot.say(member, "@小幫手 hello")
    bot.model.will(bot.after(5, "The answer"))
    event = person.text("hello")

    bot.post(event)
    bot.until(lambda: person.chat in dict(bot.line.loading), "the animation")
    bot.answer_to(event)

    addressed = {*dict(bot.line.loading), *(each.chat for each in bot.line.refused)}
    assert addressed.isdisjoint({member.chat, member.user})


def test_the_retry_button_runs_only_the_failed_part(bot, web):
    bot.model.will("A summary", "Another summary")
    person = bot.person()
    good, flaky = web.page("Good"), web.serve(Response(503))
    first = bot.say(person, f"{good} {flaky}")
    web.page("Recovered", path=flaky.removeprefix(web.url))

    again = bot.tap(person, first, bot.texts("button.retry"))

    assert first.text.index(good) < first.text.index(flaky) < first.text.index("503")
    assert "Recovered" in again.text
    assert good not in again.text


def test_a_step_that_keeps_killing_its_process_is_named_as_failed(bot_with):
    bot = bot_with()  # Real processes.
    bot.model.triage_otherwise = handing_over("chat")
    person = bot.person()

    def kill(asked):
        bot.stack.fleet.processes["chat"].kill()
        return "Never heard"

    bot.model.will(*[kill] * MAX_ATTEMPTS, "The answer")
    bot.say(person, "hello")
    reply = bot.received(person)

    assert bot.texts("step.crashed") in reply.text
    assert len(bot.model.calls) == MAX_ATTEMPTS
    assert bot.tap(person, reply, bot.texts("button.retry")).text == "The answer"
