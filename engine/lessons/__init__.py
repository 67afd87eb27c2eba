"""The numbers behind the Learn page. They come from the functions that train the models."""

from engine.lessons.plan import lesson_settings

__all__ = ["lesson_settings"]
