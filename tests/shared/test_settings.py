import pytest

from shared.settings import SettingError, Settings


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("FANLINE_PUSH", "sometimes"),
        ("FANLINE_DAILY_LIMIT", "1.5"),
        ("FANLINE_DAILY_LIMIT", "-1"),
        ("FANLINE_SESSION_MINUTES", "nan"),
        ("FANLINE_REPLY_WINDOW_SECONDS", "61"),
        ("FANLINE_TIMEZONE", "Taipei"),
        ("FANLINE_TIMEZONE", "../etc"),
        ("FANLINE_LANGUAGE", "fr"),
        ("FANLINE_SEARCH", "maybe"),
        ("FANLINE_ALLOW", "@alice"),
        ("FANLINE_FETCH_ALLOW", "localhost"),
        ("FANLINE_GITHUB_REPOS", "cpython"),
        ("LINE_API_URL", "api.line.me"),
        ("LINE_CHANNEL_SECRET", "two words"),
    ],
)
def test_a_malformed_setting_is_named_but_not_quoted(variable, text):
    with pytest.raises(SettingError, match=variable) as raised:
        Settings.read({variable: text})
    assert text not in str(raised.value).replace("Asia/Taipei", "")


def test_settings_as_people_type_them():
    typed = {
        "FANLINE_LANGUAGE": "ZH_tw",
        "FANLINE_SEARCH": " OFF ",
        "FANLINE_ALLOW": "U1a， C2b ,",
        "FANLINE_DAILY_LIMIT": "",
        "LINE_API_URL": "http://127.0.0.1:9/",
    }
    expected = Settings(search=False, allow=("U1a", "C2b"), line_url="http://127.0.0.1:9")
    assert Settings.read(typed) == expected


def test_secrets_stay_out_of_repr():
    assert "hunter2" not in repr(Settings(channel_secret="hunter2", gemini_key="hunter2"))
