import json

NAMES = ("媽媽", "哥哥", "妹妹")


def chat(bot, person, text, **details):
    """Says something that is not for the bot, and returns the message's id."""
    bot.wait(1)
    event = person.text(text, **details)
    bot.post(event)
    bot.wait(1)
    return event["message"]["id"]


def stored(bot):
    """Every document that has not expired, as one text."""
    sql = "SELECT body FROM documents WHERE expires_at IS NULL OR expires_at > ?"
    rows = bot.sandbox.store.database.run(sql, bot.now)
    return "\n".join(json.dumps(json.loads(body), ensure_ascii=False) for (body,) in rows)


def forget(bot, person):
    alone = bot.person(person.user)
    asked = bot.say(alone, "/forget")
    bot.wait(1)
    bot.tap(alone, asked, asked.labels[0])
