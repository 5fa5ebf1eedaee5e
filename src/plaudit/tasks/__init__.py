"""The tasks, by name. None of them imports PyTorch."""

from plaudit.tasks.base import Task
from plaudit.tasks.document import Document
from plaudit.tasks.extraction import Extraction
from plaudit.tasks.joint import Joint
from plaudit.tasks.polarity import Polarity
from plaudit.tasks.qa import QuestionAnswer
from plaudit.tasks.triplets import list_opinion_tasks

TASKS: dict[str, Task] = {
    task.name: task for task in (Polarity(), Extraction(), Document(), QuestionAnswer(), Joint())
}


def get_task(name: str) -> Task:
    """Return the task `name`."""
    return TASKS[name]


def list_metric_names() -> list[str]:
    """Return the name of every metric that a task declares: the valid keys of `floors`."""
    tasks = *TASKS.values(), *list_opinion_tasks()
    return sorted({metric.name for task in tasks for metric in task.metrics})
