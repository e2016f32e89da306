"""A report's page as a phone's browser lays it out."""

import pytest

from tests.infra.playground.conftest import tab  # noqa: F401 (a fixture)
from tests.support.media import ADDRESS, only_file, research

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)

REPORT = """## 規格
|機型|價格|用水量|適合家庭|備註|
|-|-|-|-|-|
|桌上型六人份|NT$12,900|每次約 10 公升|兩到三人的小家庭|免安裝，租屋族可以帶著搬家|

### 耗材
|項目|費用|說明|
|-|-|-|
|洗碗錠|8 元|每次一顆，量販店整箱買比較便宜|

#### 進口
|Item|Price|Note|
|-|-|-|
|Rinse aid|NT$1,200,000|Manufacturer's recommendations|
"""


def test_every_cell_is_on_the_screen_and_each_level_of_heading_has_its_size(bot, tab):  # noqa: F811
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.set_content(only_file(bot, research(bot, bot.person(), REPORT)).decode())
    sheet = tab.locator("section").first.bounding_box()
    cells = [each.bounding_box() for each in tab.locator("td > div").all()]
    assert len(cells) == 11
    assert all(50 < c["width"] <= sheet["x"] + sheet["width"] - 15 - c["x"] for c in cells)
    label = tab.locator("td").nth(4).evaluate("td => getComputedStyle(td, '::before').content")
    assert label == '"備註"'
    size = "h => parseFloat(getComputedStyle(h).fontSize)"
    sizes = [tab.locator(f"h{level}").first.evaluate(size) for level in range(1, 6)]
    assert sizes == sorted(set(sizes), reverse=True)
