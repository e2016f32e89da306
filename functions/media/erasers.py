from shared.erasure import files
from shared.storage.published import Published

ERASERS = {Published.COLLECTION: files.erase}
