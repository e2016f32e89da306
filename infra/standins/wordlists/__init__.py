"""Guessing what a message wants from lists of words, for the offline model and `fanline eval`.

None of it is deployed. Word lists cannot tell what a sentence means, so mend a misunderstanding of
the real bot in a prompt.
"""
