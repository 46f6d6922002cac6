"""Lessons as data. Each is a module with a `LESSON`, which is imported when it is first wanted."""

from importlib import import_module

from featrace.lessons.steps import Lesson

LESSON_IDS = ("tour", "methods", "overfitting")


def lesson_named(name: str) -> Lesson:
    lesson: Lesson = import_module(f"featrace.lessons.{name}").LESSON
    return lesson
