"""What this agent keeps, and all that follows from it. It imports nothing else of the agent."""

from functions.reminders.kinds.relative import Relative
from functions.reminders.kinds.reminder import Condition, Dose, Reminder

__all__ = ["Condition", "Dose", "Relative", "Reminder"]
