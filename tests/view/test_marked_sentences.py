import ast

from featrace.messages import LOCALE
from tools.messages import KEYWORDS


def test_no_sentence_is_marked_inside_an_f_string_where_the_catalogue_would_miss_it():
    hidden = [
        f"{file.name}:{call.lineno}"
        for file in LOCALE.parent.rglob("*.py")
        for text in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") in KEYWORDS
        and isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []
