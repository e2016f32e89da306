"""A page for a trip or a report."""

import pytest
from bs4 import BeautifulSoup

from functions.planner.page import markup
from infra.standins.gemini import failed
from shared.storage.store import UnavailableError
from tests.support.media import ADDRESS, addresses, kinds, only_file, research, wish

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)


def page_of(bot, reply):
    return BeautifulSoup(only_file(bot, reply), "lxml")


def test_the_chat_gets_the_conclusion_and_one_button(bot):
    reply = research(bot, bot.person())
    assert kinds(reply) == ["text", "flex"] and reply.links == addresses(reply)
    assert reply.messages[0]["text"] == "結論\n\n值得買。" and "公升" not in reply.text
    page = page_of(bot, reply)
    assert page.h1.text == "該不該買洗碗機"
    assert [
        (each.h2.text, each.p.text, [link["href"] for link in each("a")])
        for each in page("section")
    ] == [
        ("結論", "值得買。", []),
        ("用水量", "一次約用 10 公升的水。", ["https://water.example/a"]),
        ("價格", "桌上型約一萬元。", ["https://price.example/b"]),
    ]


def test_a_follow_up_still_knows_what_is_on_the_page(bot):
    research(bot, person := bot.person())
    bot.model.will("十公升。")
    bot.say(person, "用多少水？", to="chat")
    assert "10 公升" in bot.model.sent()


def test_a_slow_report_sends_no_part_ahead_of_its_page(bot):
    bot.model.will_plan(("a", "chat", "用水量"), ("b", "chat", "價格"))
    bot.model.will("十公升。", bot.after(70, "一萬元。"))
    bot.model.will_plan(action="answer", text="值得買。")
    reply = bot.say(bot.person(), "/research 洗碗機")
    assert [len(each.messages) for each in reply.deliveries] == [1, 2]
    assert "十公升" not in reply.text and "十公升" in page_of(bot, reply).text


def test_a_part_that_failed_is_named_in_the_chat_with_its_retry(bot):
    steps = [
        {"id": "a", "agent": "chat", "request": "交通"},
        {"id": "b", "agent": "chat", "request": "住宿"},
        {"id": "c", "agent": "chat", "request": "行程", "after": ["a", "b"]},
    ]
    bot.model.will(wish("run", trip=True, steps=steps))
    bot.model.will("搭高鐵。", {"finishReason": "STOP"}, "第一天去安平。")
    reply = bot.say(bot.person(), "/plan 台南兩天")
    assert reply.messages[0]["text"].count(bot.texts("step.gaps", parts="住宿")) == 1
    assert {*reply.labels} >= {bot.texts("button.trip_page"), bot.texts("button.retry")}
    assert [each.text for each in page_of(bot, reply)("h2")] == ["行程", "交通"]


def test_if_the_review_fails_the_findings_still_get_their_page(bot):
    bot.model.will_plan(("a", "chat", "用水量"), ("b", "chat", "價格"))
    bot.model.will("十公升。", "一萬元。", failed(404))
    reply = bot.say(bot.person(), "/research 洗碗機")
    assert bot.texts("planner.review_failed") in reply.text and "一萬元" in page_of(bot, reply).text


def test_without_an_address_or_a_bucket_a_report_comes_as_messages(staged, bot, monkeypatch):
    def unavailable(*_):
        raise UnavailableError("the bucket is down")

    monkeypatch.setattr(bot.sandbox.bucket, "create", unavailable)
    broken = research(bot, bot.person())
    off = research(plain := staged(), plain.person())
    assert not addresses(broken) and "10 公升" in broken.text and broken.text == off.text


def test_text_stays_text_and_nothing_is_loaded(bot):
    odd = (
        '<script>alert(1)</script> <img src="https://x.example/a.png"> </section>\n\n'
        "![圖](https://x.example/b.png) [點我](javascript:alert(1)) $a<b$ \ufde1b\ufde3"
    )
    page = page_of(bot, research(bot, bot.person(), odd))
    assert not page(["script", "img", "link", "iframe"]) and not page(src=True)
    assert (
        "url(" not in page.style.text
        and "noindex" in page.find(attrs={"name": "robots"})["content"]
    )
    assert all(each["href"].startswith(("#", "https://")) for each in page("a"))
    assert "<script>alert(1)</script>" in page.text and len(page("section")) == 3


@pytest.mark.parametrize(
    ("written", "html"),
    [
        ("**重點：**內容", "<p><strong>重點：</strong>內容</p>"),
        ("2*3*4 與 NT$100 到 NT$200", "<p>2*3*4 與 NT$100 到 NT$200</p>"),
        ("~~**990**~~ 690", "<p><s><strong>990</strong></s> 690</p>"),
        ("原價~~$990~~特價 690", "<p>原價<s>$990</s>特價 690</p>"),
        ("3~5 天，3~~5 或 7~~9 人", "<p>3~5 天，3~~5 或 7~~9 人</p>"),
        ("## 甲\n#### 乙\n### 丙", "<h3>甲</h3><h5>乙</h5><h4>丙</h4>"),
        ("3. 三\n4. 四", '<ol start="3"><li>三</li><li>四</li></ol>'),
        (
            "見https://a.example/x_y。",
            '<p>見<a href="https://a.example/x_y">https://a.example/x_y</a>。</p>',
        ),
        ("|甲|\n|-|\n|一|多出來|", '<p class="plain">|甲|\n|-|\n|一|多出來|</p>'),
        ("|甲|\n|-|\n|一|300|", '<p class="plain">|甲|\n|-|\n|一|300|</p>'),
    ],
)
def test_markdown_as_models_write_it(written, html):
    assert markup.from_markdown(written) == html
