"""The manual's phrases, with the offline model."""

from infra.standins import offline_model
from tests.support.ledger import balances, left_code, photo_of


def test_the_offline_model_keeps_accounts(bot, person, family):
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    for words, answer in {
        "午餐120": "12/15 午餐 $120・餐飲",
        "剛剛那筆是105": "→ 12/15 午餐 $105",
        "昨天咖啡65，薪水45000": "12/14 咖啡 $65・餐飲\n12/15 [收入] 薪水 $45,000",
        "拉麵1200日幣": "拉麵 $246",
        "那筆改成寵物": "$246・寵物",
        "每月餐飲預算8000": "還剩 $7,830",
        "這個月花多少": "12 月支出 $416",
        "上個月餐飲花多少": "沒有 11 月「餐飲」的紀錄",
    }.items():
        bot.wait(1)
        assert answer in bot.say(person, words).text, words
    assert "$135・其他・發票 AB12345678" in bot.send(person.photo(photo_of(left_code()))).text
    for who, words in [
        (0, "@小幫手 晚餐900，我跟小明、小華平分"),
        (0, "/記帳 計程車300，大家平分"),
        (0, "@小幫手 小明還我300"),
        (1, "@小幫手 帳本裡的小明就是我"),
    ]:
        assert "復原" in bot.say(family[who], words).labels, words
    assert balances(bot, family[0]) == {"媽媽": 500, "小明": -100, "小華": -400}
