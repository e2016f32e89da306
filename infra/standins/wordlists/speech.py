"""How people ask, remark and are polite, whatever the topic."""

from infra.standins.wordlists.words import Words

COURTESY = Words("""
    幫我, 幫忙, 請問, 請你, 請, 麻煩你, 麻煩, 可以, 可不可以, 能不能, 給我, 告訴我, 跟我說, 一下
    想知道, 想問, 你知道, 謝謝, 感謝, 拜託, 你好, 哈囉, 嗨, 早安, 不好意思
    嗎, 呢, 吧, 喔, 啊, 呀, 啦, 欸, 耶
    please, pls, can you, could you, would you, tell me, show me, give me, let me know, for me
    thanks, thank you, hi, hey, hello
""")

QUESTION = Words("""
    ?, 嗎, 呢, 什麼, 多少, 多久, 怎麼, 怎樣, 如何, 哪, 誰, 幾, 為何, 是不是, 會不會, 有沒有, 要不要
    好不好, 冷不冷, 熱不熱, 需不需要, 用不用, 是否, 有多
    what, how, why, who, when, where, which, ^is, ^are, ^will, ^do, ^does, ^should, ^can, ^any
""")

REQUEST = Words(
    QUESTION,
    """
    幫我, 請, 告訴, 查, 找, 推薦, 解釋, 介紹, 翻譯, 翻成, 寫, 講, 說個, 給我, 教我, 算一下, 換算
    記住, ^remember
    tell, explain, write, find, translate, recommend, check, show, give, suggest, convert, draft
    """,
)

FOR_CHAT = Words("""
    為什麼, 為何, 原理, 原因, 意思, 定義, 由來, 的歷史, 故事, 英文, 日文, 韓文, 翻譯, 翻成, 造句
    怎麼說, 怎麼寫, 怎麼煮, 怎麼做, 怎麼念, 怎麼唸, 怎麼算, 怎麼用, 怎麼開, 怎麼辦, 怎麼形成
    怎麼申請, 如何形成, 如何製作, 如何做, 如何煮, 如何開, 如何寫, 如何申請, 做法, 作法, 食譜, 熱量
    寫一, 寫個, 寫封, 寫篇, 幫我寫, 改寫, 潤飾, 錯字, 笑話, 程式, 差別, 差在, 是什麼, 什麼是, 新聞
    技巧, 解釋
    why, how do, how does, how to, how can, what does, what causes, explain, translate, recipe
    write, rewrite, proofread, poem, history of, meaning, difference, python, javascript, code, api
""")
"""Knowledge and writing, which may mention the weather or a restaurant without asking for one."""

REMARK = Words("""
    昨天, 昨晚, 前天, 上週, 上次, 上個月, 去年, 以前, 小時候, 剛剛, 剛才, 去過, 吃過, 吃了, 去了
    回來, 討厭, 好累, 難吃, 害我, 死了, 倒了, 開了, 好吵
    yesterday, last night, last week, last month, last year, ago, i had, we had, i went, we went
    i ate, we ate, i hate, i love, was, were
""")
"""Signs of a statement, as opposed to a request."""

SMALL_TALK = Words("""
    謝, 算了, 不用, 不要, 不想, 不知道, 沒事, 沒有, 取消, 等等, 等一下, 隨便, 秘密, 再見, 掰, 晚安
    收到, 了解, 知道, 先這樣, 沒關係
    早安, 午安, 哈哈, 呵呵, 嗯, 喔, 你, 我, ^好, ^對, ^是, 了$, 很, 太好
    no, nope, yes, yeah, ok, okay, thank, never mind, nevermind, cancel, forget, stop, wait, bye
    hi, hello, hey, lol, haha, good, sorry, i, you, it
""")
