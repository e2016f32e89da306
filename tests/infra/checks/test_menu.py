"""The rich menu, and `fanline setup --menu` against the LINE simulator."""

import pytest

from infra import menu
from infra.loopback import json_response
from shared.routing import commands
from shared.settings import LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_six_entries_whose_commands_exist(language):
    texts = [area["action"]["text"] for area in menu.definition(language)["areas"]]
    assert len(set(texts)) == 6
    assert [text for text in texts if text.startswith("/") and not commands.parse(text)] == []


def test_it_is_installed_once_and_the_webhook_is_left_alone(scene):
    menus = scene.line.menus
    assert scene.fanline("setup", "--menu")[0] == 0
    first = menus.default
    assert menus.pictures == {first: menu.PICTURE.read_bytes()}
    status, printed = scene.fanline("setup", "--menu")
    assert (status, list(menus.objects), scene.line.endpoint) == (0, [first], "")
    assert "already" in printed


def test_with_a_url_it_does_both(scene):
    assert scene.fanline("setup", "--menu", scene.url)[0] == 0
    assert scene.line.menus.default and scene.line.endpoint == scene.url


def test_a_changed_menu_replaces_ours_and_what_a_failed_run_left(scene, monkeypatch):
    menus = scene.line.menus
    menus.objects["richmenu-spare"] = {"name": "Kept for New Year"}
    scene.fanline("setup", "--menu")
    first = menus.default
    monkeypatch.setenv("FANLINE_LANGUAGE", "en")
    scene.line_answers["/content"] = json_response({"message": "Internal server error"}, 500)
    assert scene.fanline("setup", "--menu")[0] != 0 and menus.default == first
    scene.line_answers.clear()
    assert scene.fanline("setup", "--menu")[0] == 0
    assert set(menus.objects) == {"richmenu-spare", menus.default}
    assert menus.objects[menus.default]["chatBarText"] == "Menu"


@pytest.mark.parametrize("made_in", ["the API", "the Manager"])
def test_the_operators_own_menu_stays(scene, made_in):
    menus = scene.line.menus
    if made_in == "the API":
        menus.objects["richmenu-own"], menus.default = {"name": "Our shop"}, "richmenu-own"
    menus.set_in_manager = made_in == "the Manager"
    status, printed = scene.fanline("setup", "--menu")
    assert status == 0 and "a menu of its own" in printed
    assert {request.method for request in scene.line_requests} == {"GET"}
