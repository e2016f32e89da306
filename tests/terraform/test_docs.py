"""The deploy page's table against the variables that exist."""

import re

from tests.terraform.runtime import ROOT

VARIABLES = dict(
    re.findall(
        r'^variable "(\w+)" \{\n(.*?)^\}',
        "\n".join(path.read_text() for path in (ROOT / "terraform").glob("*.tf")),
        re.MULTILINE | re.DOTALL,
    )
)


def default(block):
    found = re.search(r"^  default += (.+)", block, re.MULTILINE)
    return f"`{found[1]}`" if found else "required"


def test_every_variable_is_listed_with_its_default():
    page = (ROOT / "docs/deploying.md").read_text().partition("\n## Variables")[2]
    listed = dict(re.findall(r"^\| `([a-z_]+)` \| (`[^`]+`|required) \|", page, re.MULTILINE))
    assert listed == {name: default(block) for name, block in VARIABLES.items()}


def test_every_variable_but_a_switch_is_validated():
    unchecked = [n for n, block in VARIABLES.items() if not re.search("validation {|= bool", block)]
    assert unchecked == []


def test_the_example_names_only_variables_that_exist():
    example = (ROOT / "terraform/terraform.tfvars.example").read_text()
    assert {"project_id"} < set(re.findall(r"(\w+) +=", example)) <= set(VARIABLES)
