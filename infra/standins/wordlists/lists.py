"""Talk about the chat's own lists and bookmarks."""

import re

from infra.standins.wordlists.words import Words, size

_NAMES = Words("清單, 待辦, 代辦, 待辦事項")
_CHANGES = Words("""
    加到…清單, 加進…清單, 加入…清單, 加在…清單, 放到…清單, 放進…清單, 記到…清單, 記在…清單
    寫到…清單, 寫進…清單, 列入…清單, 新增…清單, 清空…清單, 清除…清單, 刪除…清單, 刪掉…清單
    加到…待辦, 加進…待辦, 加入…待辦, 記到…待辦, 記在…待辦, 新增…待辦, 清空…待辦, 刪除…待辦
    清單…劃掉, 清單…去掉, 待辦…移除, 待辦…拿掉, 購物清單…加, 待辦清單…加, ^清單…加
    清單加, 清單再加, 清單新增, 清單…刪, 清單…清空, 清單…移除, 清單…拿掉, 待辦加, 待辦新增, 待辦…刪
    ^清單:, ^購物清單:, ^待辦:, ^待辦事項:, ^待辦清單:
    add……to my…list, add……to our…list, add……to the…list, put……on my…list, put……on our…list
    put……on the…list, from my…list, from our…list, remove…from the…list, delete…from the…list
    off my…list, off the…list, clear my…list, clear the…list, empty my…list, empty the…list
    add……to shopping list, add……to grocery list
""")
_LOOKS = Words("""
    清單裡, 清單上, 清單有, 清單還, 清單…多少, 清單…總共, 清單…合計, 待辦…有, 有哪些待辦, 有什麼待辦
    我的…清單, 我們的…清單, 我的待辦, 看…購物清單, 看…待辦, 顯示…清單, 打開…清單, 列出…購物清單
    列出…待辦, 哪些清單, 我收藏, 之前收藏, 收藏過, 我存過, 之前存的, 書籤裡, 書籤中
    on my…list, on our…list, what's on the…list, what is on the…list, show…my…list, show…our…list
    show…the shopping list, ^my…list$, ^shopping list$, ^to-do list$, ^todo list$, my bookmarks
""")
_BOUGHT = re.compile(r"(?:買好[了囉啦]|買到[了囉啦]|(?<=..)買了)[喔囉啦唷~!。 ]*$")
_NEWS_OF_A_PURCHASE = Words("票, 房子, 新房, 車, 終於, 我買了")
_ADD_TO_LIST = Words("把…到待辦, 把…到購物清單, 把…到採買清單, 把…到清單")
"""A clear instruction to add to a list, even if the item's name has a word in `_NOT_OURS`."""
_HOW_TO = Words("怎麼, 如何, python, javascript")
_NOT_OURS = Words("""
    播放清單, 願望清單, 下拉, 好友清單, 封鎖, 程式, 怎麼, 如何, 意思, 解釋, 挑, 排序
    python, javascript, java, excel, spotify, youtube, chrome, html, linked list, mailing list
    list of, bucket list, how do, how to, how can, translate
""")
_ONLY_THE_NAME = Words(_NAMES, "購物, 採買, 看, 一下, 我的, 給我, 幫我, 請, 呢")


def changed(text: str) -> bool:
    vetoes = _HOW_TO if _ADD_TO_LIST.search(text) else _NOT_OURS
    return bool(_CHANGES.search(text)) and not vetoes.search(text)


def wanted(text: str) -> bool:
    if changed(text):
        return True
    if _NOT_OURS.search(text):
        return False
    if _LOOKS.search(text):
        return True
    if _BOUGHT.search(text):
        return size(text) <= 14 and not _NEWS_OF_A_PURCHASE.search(text)
    return bool(_NAMES.search(text)) and not _ONLY_THE_NAME.leftover(text)
