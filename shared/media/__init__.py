"""Photos, recordings and files: downloading them, and attaching them to prompts."""

from shared import moved

moved.keep_old_names(__name__)
