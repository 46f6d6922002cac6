"""Copy a student's summary, as the text that they see."""

from pyodide.ffi import JsException
from pyscript import document, window

from featrace.messages import _


async def copy_answers() -> None:
    answers, name = document.getElementById("answers"), document.getElementById("student").value
    try:
        await window.navigator.clipboard.writeText(f"{name}\n\n{answers.innerText}".strip())
        note = _("Copied.")
    except (JsException, AttributeError):  # frames and plain http have no clipboard
        window.getSelection().selectAllChildren(answers)
        note = _("The answers are selected: copy them now.")
    document.getElementById("answers-copied").textContent = note
