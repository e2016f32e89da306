"""Formulas, backslashes, reasoning and wide tables in what a model writes."""

import pytest

from shared.text.markdown import to_text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"$a \le \frac{b}{2}$", "a ≤ b/2"),
        (r"面積是$\pi r^2$，周長是\(2\pi r\)。", "面積是πr²，周長是2πr。"),
        (r"$$x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$$", "x = (-b ± √(b² - 4ac))/(2a)"),
        ("所以\n\\[\na\n- b\n=\nc_1\n\\]\n成立", "所以\na - b = c₁\n成立"),
        (r"$\frac{1}{2}mv^2$、$2\frac12$、$\frac{1}{2}\pi$", "(1/2)mv²、2(1/2)、(1/2)π"),
        (r"$\frac{\frac{a}{b}}{c}$", "(a/b)/c"),
        (r"$\sqrt[3]{27} \ne 10^{-3}$", "³√27 ≠ 10⁻³"),
        (r"$2^10\ge\sqrt{2}x$", "2¹⁰ ≥ (√2)x"),
        (r"$6 \div \frac{1}{2} \gt \$5$，$x = 5 元$", "6 ÷ (1/2) > $5，x = 5 元"),
        (r"$$\begin{cases} 1 & x>0 \\ 0, & x=0 \end{cases}$$", "1, x>0\n0, x=0"),
        (r"$e^{i\pi}$ 和 $x_{n+1}$", "e^(iπ) 和 xₙ₊₁"),
        (r"$2\sin\theta$，$90^\circ$，$5\%$", "2 sin θ，90°，5%"),
        (r"$\text{BMI} = \frac{\text{體重}}{\text{身高}^2}$", "BMI = 體重/身高²"),
        (r"$\left( a*b*c \right) \in \mathbb{R}$", "( a*b*c ) ∈ ℝ"),
        (r"$$\begin{aligned} x &= 1 \\ y &= 2 \end{aligned}$$", "x = 1\ny = 2"),
        (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$", "[1 2; 3 4]"),
        ("設 $x$ 為 **$f(x) = 2x + 1$** 的根", "設 x 為 f(x) = 2x + 1 的根"),
        (r"每個 $5，共 $5 \times 3$ 元", "每個 $5，共 5 × 3 元"),
        ("| a | b |\n|---|---|\n| $|x|$ | 1\\|2 |", "a｜b\n|x|｜1|2"),
        (r"`$a \le b$` 和 `<think>x</think>`", r"$a \le b$ 和 <think>x</think>"),
        ("```sh\necho $a^2$ \\\n<think>x</think>\n```", "echo $a^2$ \\\n<think>x</think>"),
        ("**C:\\Users\\** 和 `D:\\`", "C:\\Users\\ 和 D:\\"),
        ("<think>\n先想想 `a\n\n- b\n</think>\n\n答案是 **3**", "答案是 3"),
        ("甲<think>一</think>乙<thinking>二</thinking>丙", "甲乙丙"),
    ],
)
def test_it_reads_as_meant(written, shown):
    assert to_text(written) == shown


@pytest.mark.parametrize(
    "written",
    [
        "$5 和 $10",
        "$5和$10，NT$300～US$12，$5-$10",
        "from $5 to 10$ each",
        "價位 $$ 到 $$$，或 $$ - $$$",
        "$HOME/$USER and $PATH:$(pwd) and $my_var or $other_var",
        r"C:\Users\*.txt 和 D:\_old_\*.doc",
        r"\\server\share\$Recycle.Bin\[1]\#a",
        r"src\**\*.py and lib\**\*.js",
        r"^\d+\.\d+\|\w$ 和 ¯\_(ツ)_/¯ 和 \[1\]",
        "C:\\temp\\\n下一行",
        r"$\unheardof{a_1}{b_2} * c * d$",
        r"$\frac{a}{$",
        "<think>沒有結尾，答案可能在這裡",
        "https://a.test/$a_1$b",
    ],
)
def test_it_stays_as_written(written):
    assert to_text(written) == written


def test_a_wide_table_is_a_block_for_each_row():
    table = (
        "| 方案 | 月租 | 備註 |\n|---|---|---|\n"
        "| **輕量** | $199 | 超量後降速，網內通話免費 |\n| 吃到飽 | $599 | |"
    )

    assert to_text(table) == (
        "▪ 方案：輕量\n  月租：$199\n  備註：超量後降速，網內通話免費\n\n"
        "▪ 方案：吃到飽\n  月租：$599\n  備註：—"
    )


def test_a_column_with_no_name_heads_the_block():
    table = "| | Taipei | Kaohsiung |\n|-|-|-|\n| Winter | cool and often wet | warm and dry |"

    assert to_text(table) == "▪ Winter\n  Taipei: cool and often wet\n  Kaohsiung: warm and dry"


def test_long_column_names_are_not_repeated_without_end():
    table = f"| {'名' * 2000} | b |\n|-|-|\n" + "| 1 | 2 |\n" * 200

    assert len(to_text(table)) < len(table)
