"""A short course on guessing. Each lesson is data, which the terminal and the pages both show."""

from keyaudit.learn.course import COURSE, Topic, find_topic
from keyaudit.learn.lesson import Lesson, Question, Step

__all__ = ["COURSE", "Lesson", "Question", "Step", "Topic", "find_topic"]
