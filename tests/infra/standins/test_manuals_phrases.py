"""With no key, each phrase that the manual shows does what it says, or says that it cannot."""

import re

import pytest

from infra import menu
from infra.local.fleet import ROOT
from infra.standins import offline_model
from tests.support.media import ADDRESS

CANNOT = "離線模型不會"
SHOWN = {
    "颱風假是誰決定的？": CANNOT,
    "台北車站附近的拉麵": "示範地點 1",
    "台南明天會下雨嗎": "台南市 明天",
    "我想要三天兩夜的台南旅遊": "每日行程",
    "幫我研究該不該買洗碗機": "爭議與展望",
    "你剛剛答錯了，幫我回報": "已經回報",
    "把牛奶和兩盒蛋加到購物清單": "蛋 2 盒",
    "牛奶買好了": "牛奶",
    "清單上有什麼": "1. 蛋",
    "午餐120": "已記帳",
    "這個月花多少": "$120",
    "幫我存這篇 URL": "已收藏",
    "我存過哪些食譜": "咖哩食譜",
    "以後用語音回我": "語音回覆開著",
    "記住我吃素": "記住了",
    "刪掉我所有的資料": "確定要刪除",
    "接下來幫我翻成印尼文": "開始口譯",
}


@pytest.fixture
def bot(staged):
    made = staged(FANLINE_PUBLIC_URL=ADDRESS)
    made.model.otherwise = made.model.triage_otherwise = offline_model.respond
    return made


def test_the_phrases_work_one_after_another(bot, web):
    person, url = bot.person(), web.page("咖哩食譜")
    quoted = re.findall("`(.+?)`", (ROOT / "docs" / "using.md").read_text())
    assert len(SHOWN.keys() & quoted) > 8
    for phrase, expected in SHOWN.items():
        bot.wait(20)
        assert expected in bot.say(person, phrase.replace("URL", url)).text, phrase


@pytest.mark.parametrize("language", ["zh-TW", "en"])
def test_each_tile_of_the_menu_reaches_its_agent(bot, language):
    for area in menu.definition(language)["areas"]:
        answer = bot.say(bot.person(), area["action"]["text"]).text
        assert answer and "GEMINI_API_KEY" not in answer, area
