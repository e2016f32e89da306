"""What the models answer, and what a phone would fetch."""

import io
import json

from PIL import Image

from infra.loopback import Request
from infra.standins.gemini import grounded, made
from infra.standins.offline_media import chime

ADDRESS = "https://bot.example"


def image(colour="blue", size=(400, 300), kind="PNG"):
    Image.new("RGB", size, colour).save(saved := io.BytesIO(), kind)
    return saved.getvalue()


def picture(colour="blue"):
    return made(image(colour), "image/png")


def speech(seconds=2):
    return made(chime(seconds), "audio/wav")


def wish(action, **fields):
    return json.dumps({"action": action, **fields})


def draw(bot, person, text="/draw 一隻貓", colour="blue"):
    bot.model.will(wish("make"), picture(colour))
    return bot.say(person, text)


def say(bot, person):
    bot.model.will(speech())
    return bot.say(person, "/say 記得吃藥")


def research(bot, person, finding="一次約用 10 公升的水。", conclusion="值得買。"):
    bot.model.will_plan(("a", "chat", "用水量"), ("b", "chat", "價格"))
    bot.model.will(
        grounded(finding, "web", {"水利署": "https://water.example/a"}),
        grounded("桌上型約一萬元。", "web", {"比價網": "https://price.example/b"}),
    )
    bot.model.will_plan(action="answer", text=conclusion)
    return bot.say(person, "/research 該不該買洗碗機")


def addresses(reply):
    """Of the files that an answer refers to."""
    files = [each["originalContentUrl"] for each in reply.messages if "originalContentUrl" in each]
    return files + [each for each in reply.links if each.startswith(ADDRESS)]


def fetch(bot, url, **headers):
    return bot.line.sites[ADDRESS](Request("GET", url.removeprefix(ADDRESS), headers))


def only_file(bot, reply):
    (url,) = addresses(reply)
    return fetch(bot, url).body


def opened(data):
    return Image.open(io.BytesIO(data))


def is_near(pixel, colour):
    """JPEG changes colours a little."""
    wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
    return max(abs(a - b) for a, b in zip(pixel, wanted, strict=True)) < 40


def kinds(reply):
    return [each["type"] for each in reply.messages]
