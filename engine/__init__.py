"""Train, score and save word vectors."""
