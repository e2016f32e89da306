"""The page that `fanline dev` serves: a LINE chat, a live trace, and trouble to switch on."""
