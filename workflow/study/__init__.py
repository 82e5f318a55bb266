"""What belongs to this study alone. The library under it, eosinfer, knows nothing of it."""

import gc

# Collecting garbage while it imports, and as it exits, would take a seventh of a short job.
gc.set_threshold(200_000)
