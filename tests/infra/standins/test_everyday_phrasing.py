import pytest

from infra.standins.wordlists import plans, wishes

LISTS = [
    *("把挑生日禮物加到待辦", "把 Excel 報表加到待辦", "廚房紙巾買好了", "牛奶買好了喔"),
    *("牛奶跟蛋都買好囉", "牛奶買了", "清單幫我加牛奶"),
]
ABOUT_A_PAGE = [
    *("文章裡有提到台北哪些景點嗎", "文章說明天會下雨嗎", "這篇推薦哪家台南的餐廳？"),
    *("這張照片是台北哪間店", "照片裡的天氣如何", "檔案的清單裡有幾個人"),
]


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        *[(text, "notes") for text in LISTS],
        *[(text, "chat") for text in ABOUT_A_PAGE],
        ("幫我收藏這篇 https://a.example/1", "bookmarks"),
        ("https://a.example/1 存起來", "bookmarks"),
        ("https://a.example/1 這幅畫是誰收藏的", "content"),
    ],
)
def test_it_reaches_the_agent_that_can_do_it(text, agent):
    assert [step.agent for step in plans.route(text)] == [agent]


@pytest.mark.parametrize(
    ("text", "fact"),
    [("請你記住我吃素", "我吃素"), ("記住：不吃香菜", "不吃香菜"), ("記住我吃素好嗎？", "我吃素")],
)
def test_ways_to_dictate_a_fact(text, fact):
    assert [(step.agent, step.request) for step in plans.route(text)] == [("memory", fact)]


def test_answers_to_where_are_you():
    places = [
        "士林夜市",
        "新店",
        "台北喔",
        "大安森林公園",
        "市政府捷運站",
        "我家在板橋",
        "台北，謝謝",
    ]
    others = ["台積電股價", "美金匯率", "收到", "了解", "先這樣", "台中火鍋", "推薦台北夜市"]
    assert list(filter(wishes.names_a_place, places + others)) == places
