"""Generated training scripts whose right verdict is found by running them."""
