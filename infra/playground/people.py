"""The people in the playground. Their ids never change, so their facts and lists last."""

from infra.standins.events import new_id

MEMBERS = {name: new_id("U", f"playground {name}") for name in ("小安", "阿哲", "美玲")}
OPERATOR = "小安"
"""Has the 1:1 chat, and is an admin."""
GROUP_NAME = "週末去哪玩"
CHATS = {"direct": MEMBERS[OPERATOR], "group": new_id("C", "playground group")}
