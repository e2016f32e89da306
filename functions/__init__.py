"""One package per deployed function; `manifest.json` lists them."""
