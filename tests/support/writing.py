"""Generated answers: text as people write it, and the same inside real Markdown."""

from hypothesis import strategies as st

PHRASES = [
    *("雞排*2", "珍奶*3", "3*4*5", "2**8", "王**先生", "李**", "陳*明", "0900***678", "A12****89"),
    *("*123#", "*101*1#", "#31#", "690 元*", "*.txt", "__月__日", "a_b_c", "_x", "3~5 天", "好~~~"),
    *("$5", "NT$300", "US$12", "-5°C", "+886", "<18", ">65", ">= 18", "a<b", "≠ 0", "[1]", "(2)"),
    *("[早餐](7點)", "R&D", "&lt;", "C:\\temp", "(*^▽^*)", "T_T", "don`t", "A|B", "5%", "1/8"),
    *("不可以", "飯後吃藥", "not now", "❌", "⭕", "✅", "🚫", "✗", "👍🏽", "𠮷", "２０", "①"),
]
STARTS = ["", "", "  ", "　", "> ", ">", ">= ", "1. ", "7) ", "2026. 12. ", "+ ", "-", "#", "※ "]

phrases = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=5).flatmap(
    lambda chosen: st.sampled_from(["、", "，", " ", " 和 "]).map(lambda gap: gap.join(chosen))
)
plain = st.lists(
    st.tuples(st.sampled_from(STARTS), phrases, st.sampled_from(["\n", "\n\n", "\n\n\n"])),
    min_size=1,
    max_size=6,
).map(lambda lines: "".join(map("".join, lines)).rstrip("\n"))
"""Has no markup, though it has most of Markdown's punctuation."""

SHAPES = [
    *("{0} {1}", "**{0}** {1}", "*{0}*，{1}", "## {0}\n{1}", "- {0}\n  - {1}", "1. {0}\n3. {1}"),
    *("> {0}\n> {1}", "```\n{0}\n```\n{1}", "`{0}` {1}", "~~{0}~~ {1}", "{0}\n---\n{1}"),
    *("| {0} | b |\n|-|-|\n| 1 | {1} |", "| a |\n|-|\n| {0} | {1} |"),
]
marked_up = st.lists(st.builds(str.format, st.sampled_from(SHAPES), phrases, phrases), max_size=4)
marked_up = marked_up.map("\n\n".join)
