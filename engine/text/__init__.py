"""From files to documents to tokens to token ids. Internal."""
