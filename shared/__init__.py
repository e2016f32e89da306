"""What the functions share. An agent needs little more than the modules at this level."""

from shared import moved

moved.install()
