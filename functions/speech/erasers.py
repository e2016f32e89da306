from shared.erasure import by_tag
from shared.storage.aloud import Aloud

ERASERS = {Aloud.COLLECTION: by_tag(Aloud)}
