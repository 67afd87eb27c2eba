"""The numbers behind the Learn page. They come from the functions that train the models."""
