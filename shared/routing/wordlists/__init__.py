"""Guessing what a message wants from lists of words.

These rules are the fallback for when no model can be asked. Word lists cannot tell what a sentence
means, so they are frozen: mend a misunderstanding in a prompt, and never add a phrase here. Other
code reaches them only through `shared.routing.fallback`.
"""
