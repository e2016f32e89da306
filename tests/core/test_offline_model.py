"""The offline model is what a newcomer meets first."""


def test_it_answers_from_an_earlier_page_only_when_asked_about_it(bot_with, web):
    bot = bot_with()
    person = bot.person()
    summary = bot.say(person, web.page("水果月曆", "愛文芒果六月盛產。")).text
    assert summary.count("水果月曆") == 1
    assert "愛文芒果六月盛產。" in summary
    assert "愛文芒果六月盛產。" in bot.say(person, "芒果何時最多").text
    unrelated = bot.say(person, "玉山多高").text
    assert (
        unrelated == f"{bot.texts('offline.echo', text='玉山多高')}\n\n{bot.texts('offline.mark')}"
    )
